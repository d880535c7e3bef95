<?php

// What stall reports cost while they are on: the reference workloads of core.php, without and with them in turn.
// Prints "NAME PERCENT %": the processor time with them as a share of that without, the median of several pairs.
// Processor time includes the watchdog's thread, and is far steadier than the clock on a busy machine.

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

require __DIR__ . '/../lib/workloads.php';

const PAIRS = 9;

/** @return array{float, list<string>} The processor time that the run took, and what it printed. */
function runCore(int $threshold, string ...$names): array
{
    $words = ["-dvoltaic.stall_threshold_ms=$threshold", __DIR__ . '/core.php', ...$names];
    $php = getenv('BENCH_PHP') ?: PHP_BINARY;
    $start = cpuNanoseconds(ofChildren: true);
    exec("$php " . implode(' ', array_map(escapeshellarg(...), $words)), $lines, $status);
    $status === 0 or throw new RuntimeException('A workload failed');

    return [cpuNanoseconds(ofChildren: true) - $start, $lines];
}

foreach (runCore(0, ...array_slice($argv, 1))[1] as $line) {
    $name = strstr($line, ' ', true);
    $shares = array_map(static fn (): float => runCore(100, $name)[0] / runCore(0, $name)[0], range(1, PAIRS));
    sort($shares);
    printf("%s %.1f %%\n", $name, 100 * $shares[intdiv(PAIRS, 2)]);
}
