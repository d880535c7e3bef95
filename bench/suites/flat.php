<?php

// Costs that should not grow with what the loop holds, and the loop at rest.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\DeferredFuture;
use Closure;
use Revolt\EventLoop;
use RuntimeException;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../lib/workloads.php';

/** Calls $measure while $count watchers made by $register wait. None of them may fire. */
function beside(int $count, Closure $register, Closure $measure): string
{
    $fail = static fn () => throw new RuntimeException('An idle watcher fired');
    for ($i = 0; $i < $count; ++$i) {
        $ids[] = $register($fail, $i);
    }
    delay(0);
    $figure = $measure();
    array_map(EventLoop::cancel(...), $ids);

    return $figure;
}

function besideConnections(int $count, Closure $measure): ?string
{
    allowManyDescriptors();
    $selects = EventLoop::getDriver() instanceof EventLoop\Driver\StreamSelectDriver;
    if ($count + 16 > ($selects ? 1024 : posix_getrlimit()['soft openfiles'])) {
        return null;
    }
    $sockets = array_merge(...array_map(static fn () => socketPair(), range(1, $count / 2)));

    return beside($count, static fn (Closure $fail, int $i) => EventLoop::onReadable($sockets[$i], $fail), $measure);
}

function besideTimers(int $count, Closure $measure): string
{
    return beside($count, static fn (Closure $fail, int $i) => EventLoop::delay(3600 + $i % 97, $fail), $measure);
}

function tickCost(): string
{
    return sprintf('%.1f ns', bestTime('tick', 5_000, static function (int $n): int {
        for ($i = $ticks = 0; $i < $n; ++$i) {
            $ticks += delay(0) ?? 1;
        }

        return $ticks;
    }));
}

function idleCpu(): string
{
    $before = cpuNanoseconds();
    delay(1);

    return round((cpuNanoseconds() - $before) / 1000) . ' us';
}

/** How late timers of 0.1 to 5 ms fire, at the given percentile. */
function lateness(int $percentile): string
{
    for ($i = 0; $i < 200; ++$i) {
        $microseconds = 100 + $i * 7919 % 4900;
        $start = hrtime(true);
        delay($microseconds / 1e6);
        $late[] = (hrtime(true) - $start) / 1000 - $microseconds;
    }
    sort($late);
    $late[0] >= 0 or throw new RuntimeException(sprintf('A timer fired %.1f microseconds early', -$late[0]));

    return sprintf('%.1f us', $late[$percentile * 2 - 1]);
}

/** What each of $count coroutines costs, when as many start and wait again and again, as in a server's broadcasts. */
function burstCost(int $count): string
{
    $task = static fn (): int => delay(0) ?? 1;
    $burst = static fn (int $n): int => sumOf(futures($n, static fn () => async($task)));

    return sprintf('%.1f ns', bestTime('burst', $count, $burst));
}

/** The share of time that the cycle collector takes while $count coroutines live and keep starting short tasks. */
function collectorShare(int $count): string
{
    $workload = static function (int $n) use ($count): int {
        $gate = new DeferredFuture();
        $echo = static fn (object $request): int => $request->size;
        $connection = static function () use ($n, $count, $gate, $echo): int {
            $gate->getFuture()->await();
            for ($i = $sum = 0; $i < $n / $count; ++$i) {
                $sum += async($echo, (object) ['size' => 1])->await();
            }

            return $sum;
        };
        $futures = futures($count, static fn () => async($connection));
        $gate->complete();

        return sumOf($futures);
    };
    // Before PHP 8.3 the collector does not time itself, so compare with a run that does without it.
    $with = bestTime('collector', 100_000, $workload, patience: 1.5);
    gc_disable();
    $without = bestTime('collector', 100_000, $workload, patience: 1.5);
    gc_enable();

    return sprintf('%.1f %%', max(0, 100 * (1 - $without / $with)));
}

$measurements = [
    'tick_connections_10' => static fn () => besideConnections(10, tickCost(...)),
    'tick_connections_1000' => static fn () => besideConnections(1_000, tickCost(...)),
    'tick_connections_10000' => static fn () => besideConnections(10_000, tickCost(...)),
    'idle_cpu_in_a_second' => static fn () => besideConnections(100, idleCpu(...)),
    'timer_late_median' => static fn () => lateness(50),
    'timer_late_p99' => static fn () => lateness(99),
    'burst_1000' => static fn () => burstCost(1_000),
    'burst_10000' => static fn () => burstCost(10_000),
    'collector_share_1000' => static fn () => collectorShare(1_000),
    'collector_share_10000' => static fn () => collectorShare(10_000),
    // Last, because a million callbacks raise the collector's threshold.
    'tick_timers_10' => static fn () => besideTimers(10, tickCost(...)),
    'tick_timers_1000000' => static fn () => besideTimers(1_000_000, tickCost(...)),
];

foreach (chosen($measurements) as $name => $measure) {
    $figure = async($measure)->await();
    echo $figure ? "$name $figure\n" : "# skipped $name: more descriptors than the driver or ulimit -n allows\n";
}
