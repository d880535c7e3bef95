<?php

// What stall reports cost while they are on: the reference workloads of core.php, without and with them in turn.
// Prints "NAME PERCENT %", the time with them as a share of the time without, each the best of seven runs.

declare(strict_types=1);

/** @return array<string, float> Nanoseconds per operation, by workload. */
function timeCore(int $threshold): array
{
    $words = ["-dvoltaic.stall_threshold_ms=$threshold", __DIR__ . '/core.php', ...array_slice($_SERVER['argv'], 1)];
    $php = getenv('BENCH_PHP') ?: PHP_BINARY;
    exec("$php " . implode(' ', array_map(escapeshellarg(...), $words)), $lines, $status);
    $status === 0 or throw new RuntimeException('A workload failed');

    return array_column(array_map(static fn (string $line) => sscanf($line, '%s %f'), $lines), 1, 0);
}

$without = $with = [];
for ($round = 0; $round < 7; ++$round) {
    $without[] = timeCore(0);
    $with[] = timeCore(100);
}
foreach (array_keys($without[0]) as $name) {
    printf("%s %.1f %%\n", $name, 100 * min(array_column($with, $name)) / min(array_column($without, $name)));
}
