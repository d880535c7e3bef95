<?php

// The reference workloads. They use only the public Revolt and Amp API, so the same file times the
// extension and the PHP originals. Usage: [AUTOLOAD=vendor/autoload.php] php core.php [NAME...]
// Prints "NAME NANOSECONDS_PER_OPERATION", the best of three rounds; each round checks its result.

declare(strict_types=1);

use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\TimeoutCancellation;
use Revolt\EventLoop;

use function Amp\async;
use function Amp\delay;
use function Voltaic\Bench\timeWorkloads;

require __DIR__ . '/../lib/workloads.php';

/** Schedules $n callbacks, 1,000 at a time, through $schedule; returns how many ran. */
function inBatches(int $n, Closure $schedule): int
{
    $done = 0;
    $callback = static function () use (&$done): void {
        ++$done;
    };
    for ($i = 0; $i < $n; $i += 1000) {
        $schedule($callback);
        delay(0);
    }
    delay(0);

    return $done;
}

// name => [operations, workload returning the number of operations it saw complete]
$workloads = [
    'queue' => [500_000, static fn (int $n): int => inBatches($n, static function (Closure $callback): void {
        for ($i = 0; $i < 1000; ++$i) {
            EventLoop::queue($callback);
        }
    })],
    'defer' => [200_000, static fn (int $n): int => inBatches($n, static function (Closure $callback): void {
        for ($i = 0; $i < 1000; ++$i) {
            EventLoop::defer($callback);
        }
    })],
    'timer_fire' => [100_000, static fn (int $n): int => inBatches($n, static function (Closure $callback): void {
        for ($i = 0; $i < 1000; ++$i) {
            EventLoop::delay(0, $callback);
        }
    })],
    // Idle timeouts of 10,000 connections, each pushed back on activity.
    'timer_reset' => [100_000, static function (int $n): int {
        $noop = static function (): void {
        };
        $ids = [];
        for ($i = 0; $i < $n; ++$i) {
            $slot = $i * 7919 % 10_000;
            if (isset($ids[$slot])) {
                EventLoop::cancel($ids[$slot]);
            }
            $ids[$slot] = EventLoop::delay(30 + $i % 97, $noop);
            if ($i % 100 === 0) {
                delay(0);
            }
        }
        array_map(EventLoop::cancel(...), $ids);

        return $i;
    }],
    'suspend_resume' => [200_000, static function (int $n): int {
        $suspension = EventLoop::getSuspension();
        $resume = static fn () => $suspension->resume(1);
        for ($i = $sum = 0; $i < $n; ++$i) {
            EventLoop::queue($resume);
            $sum += $suspension->suspend();
        }

        return $sum;
    }],
    'async_await' => [100_000, static function (int $n): int {
        $task = static fn (): int => 1;
        for ($i = $sum = 0; $i < $n; ++$i) {
            $sum += async($task)->await();
        }

        return $sum;
    }],
    // Coroutines that really suspend, 100 in flight.
    'fan_out' => [20_000, static function (int $n): int {
        $task = static function (Future $gate): int {
            return $gate->await();
        };
        for ($i = $sum = 0; $i < $n; $i += 100) {
            $gate = new DeferredFuture();
            $futures = [];
            for ($j = 0; $j < 100; ++$j) {
                $futures[] = async($task, $gate->getFuture());
            }
            EventLoop::queue(static fn () => $gate->complete(1));
            $sum += array_sum(Future\await($futures));
        }

        return $sum;
    }],
    'future_map' => [200_000, static function (int $n): int {
        $increment = static fn (int $value): int => $value + 1;
        for ($i = $sum = 0; $i < $n; $i += 20) {
            $future = Future::complete(0);
            for ($j = 0; $j < 20; ++$j) {
                $future = $future->map($increment);
            }
            $sum += $future->await();
        }

        return $sum;
    }],
    // A request guarded by a timeout and a caller's cancellation, neither of which fires.
    'cancellation' => [50_000, static function (int $n): int {
        $caller = new DeferredCancellation();
        $task = static fn (): int => 1;
        for ($i = $sum = 0; $i < $n; ++$i) {
            $sum += async($task)->await(
                new CompositeCancellation(new TimeoutCancellation(5), $caller->getCancellation()),
            );
        }

        return $sum;
    }],
    // 100 socket pairs; each read enables a watcher and suspends, as amphp/byte-stream does.
    'socket_echo' => [50_000, static function (int $n): int {
        $side = static function ($socket, int $rounds, bool $first): int {
            stream_set_blocking($socket, false);
            $suspension = EventLoop::getSuspension();
            $id = EventLoop::onReadable($socket, static function (string $id) use ($suspension): void {
                EventLoop::disable($id);
                $suspension->resume();
            });
            EventLoop::disable($id);
            for ($i = $bytes = 0; $i < $rounds; ++$i) {
                $first && fwrite($socket, 'x');
                EventLoop::enable($id);
                $suspension->suspend();
                $bytes += strlen(fread($socket, 64));
                $first || fwrite($socket, 'x');
            }
            EventLoop::cancel($id);

            return $bytes;
        };
        $futures = [];
        for ($i = 0; $i < 100; ++$i) {
            [$a, $b] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $futures[] = async($side, $a, intdiv($n, 200), true);
            $futures[] = async($side, $b, intdiv($n, 200), false);
        }

        return array_sum(Future\await($futures));
    }],
];

timeWorkloads($workloads);
