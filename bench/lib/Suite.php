<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

/** One script of bench/suites, its goals, and the figures that it has printed. */
final class Suite
{
    private const DIRECTORY = __DIR__ . '/../suites';
    private const OURS = 'voltaic';

    /** @var array<string, mixed> */
    private readonly array $settings;
    /** @var array<string, array<string, float>> The best figure by name and contestant. */
    private array $figures = [];
    /** @var array<string, string> */
    private array $units = [];
    /** @var list<string> */
    private array $remarks = [];
    private bool $failed = false;

    /** @param list<string> $patterns The names to run; none stands for all. */
    private function __construct(private readonly string $name, private readonly array $patterns)
    {
        $file = self::DIRECTORY . "/$name.json";
        $settings = is_file($file) ? json_decode(file_get_contents($file), true) : [];
        is_array($settings) or throw new RuntimeException("Cannot read $name.json: " . json_last_error_msg());
        $this->settings = $settings + ['goals' => [], 'limits' => [], 'relative' => [], 'variants' => []]
            + ['chart' => true, 'peers' => ['originals' => []]];
    }

    /**
     * @param list<string> $filters Each SUITE or SUITE/NAME; none stands for all.
     * @return list<self>
     */
    public static function select(array $filters): array
    {
        $known = array_map(static fn (string $file) => basename($file, '.php'), glob(self::DIRECTORY . '/*.php'));
        $chosen = [];
        foreach ($filters ?: $known as $filter) {
            [$name, $pattern] = explode('/', $filter, 2) + [1 => null];
            in_array($name, $known, true)
                or throw new RuntimeException("No suite named $name: choose from " . implode(', ', $known));
            $chosen[$name][] = $pattern;
        }

        return array_map(
            static fn (string $name, array $patterns) => new self($name, in_array(null, $patterns) ? [] : $patterns),
            array_keys($chosen),
            $chosen,
        );
    }

    /**
     * @param array<string, Interpreter> $extraPeers
     * @return array<string, mixed> This suite's part of the JSON results.
     */
    public function run(Interpreter $voltaic, Interpreter $plain, array $extraPeers, int $rounds): array
    {
        $peers = $this->settings['peers'];
        $baseline = array_key_first($peers);
        $contestants = [self::OURS => [$voltaic, []]] + array_map(static fn (array $job) => [$plain, $job], $peers)
            + array_map(static fn (array $job) => [$voltaic, $job], $this->settings['variants']);
        foreach ($baseline === null ? [] : $extraPeers as $label => $php) {
            $contestants[$label] ??= [$php, $this->settings['equivalents'][$label] ?? $peers[$baseline]];
        }
        for ($round = 0; $round < $rounds; ++$round) {
            foreach ($contestants as $label => [$php, $job]) {
                $this->takeTurn($label, $php, $job + $this->settings);
            }
        }

        return [
            'name' => $this->name,
            'contestants' => array_keys($contestants),
            'chart' => $this->settings['chart'],
            'rows' => [...$this->rowsAgainst($baseline), ...$this->variantRows($baseline), ...$this->relativeRows()],
            'remarks' => array_values(array_unique($this->remarks)),
            'failed' => $this->failed,
        ];
    }

    /** @param array{script?: string, arguments?: list<string>} $job */
    private function takeTurn(string $label, Interpreter $php, array $job): void
    {
        $script = self::DIRECTORY . '/' . ($job['script'] ?? "$this->name.php");
        [$status, $lines] = $php->run([$script, ...$job['arguments'] ?? [], ...$this->patterns]);
        foreach (array_filter($lines) as $line) {
            if (!preg_match('/^([^#\s]+) (\d+(?:\.\d+)?)(?: (\S+))?$/', $line, $match)) {
                $this->remarks[] = "$label: " . ltrim($line, '# ');
                continue;
            }
            [, $name, $value, $unit] = $match + [3 => 'ns'];
            $this->units[$name] = $unit;
            $best = $this->moreIsBetter($name) ? max(...) : min(...);
            $this->figures[$name][$label] = $best((float) $value, $this->figures[$name][$label] ?? (float) $value);
        }
        if ($status !== 0) {
            $this->failed = true;
            $this->remarks[] = "$label: FAILED with exit status $status";
        }
    }

    /** @return iterable<array<string, mixed>> */
    private function rowsAgainst(?string $baseline): iterable
    {
        foreach ($this->figures as $name => $figures) {
            $ours = $figures[self::OURS] ?? null;
            $ratio = $this->ratio($name, $ours, $figures[$baseline ?? ''] ?? null);
            $goal = $this->lookUp('goals', $name);
            $limit = $this->lookUp('limits', $name);
            $met = match (true) {
                $limit !== null => $ours !== null && $ours <= $limit,
                $goal !== null && $ratio !== null => $ratio >= $goal,
                default => null,
            };
            yield ['unit' => $this->units[$name]] + compact('name', 'figures', 'ratio', 'goal', 'limit', 'met');
        }
    }

    /** @return iterable<array<string, mixed>> */
    private function variantRows(?string $baseline): iterable
    {
        foreach ($this->settings['variants'] as $label => ['goals' => $goals]) {
            foreach (array_intersect_key($this->figures, $goals) as $name => $figures) {
                $ratio = $this->ratio($name, $figures[$label] ?? null, $figures[$baseline ?? ''] ?? null);
                $goal = $goals[$name];
                if ($ratio !== null) {
                    yield ['name' => "$name $label", 'met' => $ratio >= $goal] + compact('ratio', 'goal');
                }
            }
        }
    }

    /** @return iterable<array<string, mixed>> */
    private function relativeRows(): iterable
    {
        foreach ($this->settings['relative'] as ['name' => $name, 'against' => $against, 'goal' => $goal]) {
            $ours = $this->figures[$name][self::OURS] ?? null;
            $ratio = $this->ratio($name, $ours, $this->figures[$against][self::OURS] ?? null);
            if ($ratio !== null) {
                yield ['met' => $ratio >= $goal] + compact('name', 'against', 'ratio', 'goal');
            }
        }
    }

    /** How many times better $ours is than $theirs. */
    private function ratio(string $name, ?float $ours, ?float $theirs): ?float
    {
        if (!$ours || !$theirs) {
            return null;
        }

        return $this->moreIsBetter($name) ? $ours / $theirs : $theirs / $ours;
    }

    private function moreIsBetter(string $name): bool
    {
        return str_ends_with($this->units[$name], '/s');
    }

    private function lookUp(string $setting, string $name): int|float|null
    {
        foreach ($this->settings[$setting] as $pattern => $value) {
            if (fnmatch($pattern, $name)) {
                return $value;
            }
        }

        return null;
    }
}
