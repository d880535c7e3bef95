<?php

// One acquire and one release: Async\Pool against a semaphore and a queue on the originals.

declare(strict_types=1);

namespace Voltaic\Bench;

use Async\Pool;
use Closure;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../peers/SemaphorePool.php';

function pool(int $max): Pool|SemaphorePool
{
    $factory = static fn (): object => (object) ['uses' => 1];

    return class_exists(Pool::class) ? new Pool($factory, max: $max) : new SemaphorePool($factory, $max);
}

function borrowRepeatedly(Pool|SemaphorePool $pool, int $times): int
{
    for ($i = $uses = 0; $i < $times; ++$i) {
        $resource = $pool->acquire();
        $uses += $resource->uses;
        $pool->release($resource);
    }

    return $uses;
}

/**
 * Every acquire queues behind the other waiters. They start and end outside the timed rounds, during which the
 * caller is one of them: each of its turns stands for one turn of every waiter.
 */
function timeAmongWaiters(string $name, int $waiters): float
{
    $pool = pool(10);
    $held = array_map(static fn () => $pool->acquire(), range(1, 10));
    $uses = 0;
    $running = true;
    $borrowers = futures($waiters - 1, static function () use ($pool, &$uses, &$running) {
        return async(static function () use ($pool, &$uses, &$running): int {
            while ($running) {
                $resource = $pool->acquire();
                $uses += $resource->uses;
                $pool->release($resource);
            }

            return 0;
        });
    });
    delay(0);
    array_map($pool->release(...), $held);
    borrowRepeatedly($pool, 2);
    $time = bestTime($name, 300_000, static function (int $n) use ($pool, $waiters, &$uses): int {
        $uses = 0;

        return borrowRepeatedly($pool, $n / $waiters) + $uses;
    });
    $running = false;
    sumOf($borrowers);

    return $time;
}

/** @param Closure(Pool|SemaphorePool, int): int $workload */
function timeAlone(string $name, int $max, Closure $workload): float
{
    $pool = pool($max);

    return bestTime($name, 500_000, static fn (int $n): int => $workload($pool, $n));
}

function borrowThroughWith(Pool|SemaphorePool $pool, int $times): int
{
    $body = static fn (object $resource): int => $resource->uses;
    for ($i = $uses = 0; $i < $times; ++$i) {
        $uses += $pool->with($body);
    }

    return $uses;
}

function borrowInBatches(Pool|SemaphorePool $pool, int $times): int
{
    for ($uses = 0; $uses < $times;) {
        for ($held = []; count($held) < 10_000;) {
            $held[] = $pool->acquire();
        }
        foreach ($held as $resource) {
            $uses += $resource->uses;
            $pool->release($resource);
        }
    }

    return $uses;
}

$measurements = [
    'uncontended' => static fn (string $name) => timeAlone($name, 10, borrowRepeatedly(...)),
    'with' => static fn (string $name) => timeAlone($name, 10, borrowThroughWith(...)),
    'loans_10000' => static fn (string $name) => timeAlone($name, 10_000, borrowInBatches(...)),
    'waiters_1000' => static fn (string $name) => timeAmongWaiters($name, 1_000),
    'waiters_10000' => static fn (string $name) => timeAmongWaiters($name, 10_000),
];

foreach (chosen($measurements) as $name => $measure) {
    printf("%s %.1f\n", $name, async($measure, $name)->await());
}
