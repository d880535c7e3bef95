<?php

// What suites share. Loading this file loads the Composer autoloader named by AUTOLOAD, if any.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Future;
use Closure;
use RuntimeException;
use ValueError;

use function Amp\async;

const SIZES = [10, 1_000, 100_000];
/** For items that each hold a fiber: the originals run out of memory mappings near 32,000. */
const FIBER_SIZES = [10, 1_000, 10_000];
/** For items that each hold a descriptor: the originals stop at 1,024. */
const DESCRIPTOR_SIZES = [10, 1_000];

if ($autoload = getenv('AUTOLOAD')) {
    require_once $autoload;
}

/**
 * The entries whose keys match the patterns on the command line, or all if there are none.
 *
 * @template T
 * @param array<string, T> $entries
 * @return array<string, T>
 */
function chosen(array $entries): array
{
    $chosen = [];
    foreach (array_slice($_SERVER['argv'], 1) ?: ['*'] as $pattern) {
        $chosen += array_filter($entries, static fn (string $name) => fnmatch($pattern, $name), ARRAY_FILTER_USE_KEY)
            ?: throw new ValueError("No workload named $pattern");
    }

    return $chosen;
}

/**
 * Nanoseconds per operation: the best of three rounds, or of those that start within $patience seconds.
 *
 * @param Closure(int): int $workload Does that many operations and returns how many it saw complete.
 */
function bestTime(string $name, int $operations, Closure $workload, float $patience = INF): float
{
    $best = INF;
    $deadline = hrtime(true) + $patience * 1e9;
    for ($round = 0; $round < 3 && hrtime(true) < $deadline; ++$round) {
        $start = hrtime(true);
        $done = $workload($operations);
        $best = min($best, (hrtime(true) - $start) / $operations);
        $done === $operations or throw new RuntimeException("$name completed $done of $operations operations");
    }

    return $best;
}

/** Wraps a workload so that it runs in a coroutine and not in {main}. */
function inCoroutine(Closure $workload): Closure
{
    return static fn (int $n): int => async($workload, $n)->await();
}

/**
 * Times the chosen workloads, each in a coroutine, and prints "NAME NANOSECONDS_PER_OPERATION".
 *
 * @param array<string, array{int, Closure(int): int}> $workloads The operations and the workload, as for bestTime().
 */
function timeWorkloads(array $workloads): void
{
    foreach (chosen($workloads) as $name => [$operations, $workload]) {
        printf("%s %.1f\n", $name, bestTime($name, $operations, inCoroutine($workload)));
    }
}

/**
 * Times the chosen workloads at several sizes, and prints "NAME_SIZE NANOSECONDS_PER_ITEM".
 * A small size is repeated until the round is long enough to time.
 *
 * @param array<string, array{list<int>, Closure(int): int}> $workloads Each handles that many items at once and
 *     returns how many it saw complete. Those named main_* run in {main}, the others in a coroutine.
 */
function timeAtSizes(array $workloads): void
{
    $runs = [];
    foreach ($workloads as $name => [$sizes, $workload]) {
        foreach ($sizes as $size) {
            $repeated = static function (int $n) use ($size, $workload): int {
                for ($i = $done = 0; $i < $n; $i += $size) {
                    $done += $workload($size);
                }

                return $done;
            };
            $items = $size * (int) ceil(10_000 / $size);
            $runs["{$name}_$size"] = [$items, str_starts_with($name, 'main_') ? $repeated : inCoroutine($repeated)];
        }
    }
    foreach (chosen($runs) as $name => [$items, $workload]) {
        gc_collect_cycles();
        printf("%s %.1f\n", $name, bestTime($name, $items, $workload, patience: 0.5));
    }
}

/** Resident memory plus page tables, in KiB. */
function residentKib(int|string $process = 'self'): int
{
    preg_match_all('/^Vm(?:RSS|PTE):\s+(\d+)/m', file_get_contents("/proc/$process/status"), $fields);

    return (int) array_sum($fields[1]);
}

/** Lifts the soft limit on descriptors to the hard one, for this process and its children. */
function allowManyDescriptors(): void
{
    $hard = posix_getrlimit()['hard openfiles'];
    posix_setrlimit(POSIX_RLIMIT_NOFILE, $hard, $hard);
}

/** @return array{resource, resource} */
function socketPair(): array
{
    return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0)
        ?: throw new RuntimeException('Cannot open a socket pair');
}

/** @return list<Future> The results of $n calls to $make, which gets their index. */
function futures(int $n, Closure $make): array
{
    for ($i = 0, $futures = []; $i < $n; ++$i) {
        $futures[] = $make($i);
    }

    return $futures;
}

/**
 * Awaits futures one by one, which keeps the combinators' cost out of other figures.
 *
 * @param list<Future<int>> $futures
 */
function sumOf(array $futures): int
{
    $sum = 0;
    foreach ($futures as $future) {
        $sum += $future->await();
    }

    return $sum;
}

function cpuNanoseconds(bool $ofChildren = false): float
{
    $usage = getrusage((int) $ofChildren);

    return 1e9 * ($usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec'])
        + 1e3 * ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']);
}
