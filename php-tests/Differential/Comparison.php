<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use PHPUnit\Framework\AssertionFailedError;
use SebastianBergmann\Diff\Differ;
use SebastianBergmann\Diff\Output\UnifiedDiffOutputBuilder;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Runs generated programs on the originals and on the extension, and compares their traces. */
final class Comparison
{
    /** Collections would come at different moments. Without them cycles stay, which a debug build calls leaks. */
    private const INI = ['zend.enable_gc' => 0, 'zend.assertions' => -1, 'zend.exception_ignore_args' => 1]
        + (PHP_DEBUG ? ['report_memleaks' => 0] : []);

    /** @param bool $lifetimes whether to compare when values are destroyed; turn it off to see other faults first */
    public function __construct(private readonly Mode $mode, private readonly bool $lifetimes = true)
    {
    }

    /**
     * @param list<int> $omitted
     * @return array<int, string> a diff for each seed that differs; a crash ends the batch and counts as one
     */
    public function differences(int $first, int $count, array $omitted = []): array
    {
        $directory = new TemporaryDirectory();
        $child = fn (string $name) => Php::file(
            __DIR__ . '/trace.php',
            ...array_map(strval(...), ["$directory->path/$name", $this->mode->value, $first, $count, ...$omitted]),
        )->ini(self::INI)->timeout(5 + $count / 20);
        $originals = $child('originals')->onOriginals()->start();
        $extension = $child('extension')->start();
        $expected = $this->traces($originals, "$directory->path/originals", 'the originals');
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
        for ($step = 1; $step <= self::lastStep($seed, $omitted) && hrtime(true) < $deadline; $step++) {
            $isPresent = str_contains(ProgramGenerator::generate($seed, $omitted), "step($step,");
            if ($isPresent && $smaller = $this->differences($seed, 1, [...$omitted, $step])) {
                $omitted[] = $step;
                $diff = $smaller[$seed];
            }
        }
        return "Seed $seed, mode {$this->mode->value}:\n\n" . ProgramGenerator::generate($seed, $omitted) . "\n$diff";
    }

    private static function lastStep(int $seed, array $omitted): int
    {
        preg_match_all('/step\((\d+),/', ProgramGenerator::generate($seed, $omitted), $matches);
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
