<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use PHPUnit\Framework\AssertionFailedError;
use SebastianBergmann\Diff\Differ;
use SebastianBergmann\Diff\Output\UnifiedDiffOutputBuilder;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;

/**
 * Runs generated programs on the originals and on the extension, and compares their traces.
 * A chaotic program runs on the extension alone, and its trace only says that it ended.
 */
final class Comparison
{
    public const SURVIVED = "survived\n";

    /** Cycles that are left at the end are what a debug build calls leaks. */
    private const COMMON_INI = ['zend.assertions' => -1] + (PHP_DEBUG ? ['report_memleaks' => 0] : []);

    /** Collections would come at different moments. */
    private const INI = ['zend.enable_gc' => 0, 'zend.exception_ignore_args' => 1];

    /** @param bool $lifetimes whether to compare when values are destroyed; turn it off to see other faults first */
    public function __construct(
        private readonly Mode $mode,
        private readonly bool $lifetimes = true,
        private readonly ?ChaosKind $chaos = null,
    ) {
    }

    /**
     * @param list<int> $omitted
     * @return array<int, string> a diff for each seed that differs; a crash ends the batch and counts as one
     */
    public function differences(int $first, int $count, array $omitted = []): array
    {
        $directory = new TemporaryDirectory();
        $arguments = array_map(strval(...), [$this->mode->value, $this->chaos?->value, $first, $count, ...$omitted]);
        $child = fn (string $name) => Php::file(__DIR__ . '/trace.php', "$directory->path/$name", ...$arguments)
            ->ini(($this->chaos?->settings() ?? self::INI) + self::COMMON_INI)
            ->timeout(30 + $count / ($this->chaos ? 5 : 20));
        $originals = $this->chaos ? null : $child('originals')->onOriginals()->start();
        $extension = $child('extension')->start();
        $expected = $originals
            ? $this->traces($originals, "$directory->path/originals", 'the originals')
            : [...array_fill(0, $count, self::SURVIVED), ''];
        $actual = $this->traces($extension, "$directory->path/extension", 'the extension');

        $differ = new Differ(new UnifiedDiffOutputBuilder("--- originals\n+++ extension\n"));
        $differences = [];
        foreach (array_intersect_key($expected, $actual) as $index => $trace) {
            if ($trace !== $actual[$index]) {
                $differences[$first + min($index, $count - 1)] = $differ->diff($trace, $actual[$index]);
            }
        }
        return $differences;
    }

    /** Shrinks a differing program, then shows it with its diff. */
    public function explain(int $seed, string $diff): string
    {
        $omitted = [];
        $deadline = hrtime(true) + 20e9;
        for ($step = 1; $step <= $this->lastStep($seed, $omitted) && hrtime(true) < $deadline; $step++) {
            $isPresent = str_contains($this->program($seed, $omitted), "step($step,");
            if ($isPresent && $smaller = $this->differences($seed, 1, [...$omitted, $step])) {
                $omitted[] = $step;
                $diff = $smaller[$seed];
            }
        }
        return "Seed $seed, mode {$this->mode->value}:\n\n" . $this->program($seed, $omitted) . "\n$diff";
    }

    private function program(int $seed, array $omitted): string
    {
        return ProgramGenerator::generate($seed, $omitted, $this->chaos);
    }

    private function lastStep(int $seed, array $omitted): int
    {
        preg_match_all('/step\((\d+),/', $this->program($seed, $omitted), $matches);
        return (int) max([0, ...$matches[1]]);
    }

    /** @return list<string> the traces, then how the child ended */
    private function traces(Process $child, string $path, string $name): array
    {
        try {
            $result = $child->wait();
            $failure = $result->exitCode !== 0 || "$result->stdout$result->stderr" !== '' ? "$result" : null;
        } catch (AssertionFailedError $error) {
            $failure = $error->getMessage();
        }
        $text = file_get_contents($path) . ($failure === null ? '' : "Failure of $name: $failure\n");
        return explode("\0", $this->lifetimes ? $text : preg_replace('/destroyed value \d+\n/', '', $text));
    }
}
