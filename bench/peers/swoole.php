<?php

// The nearest equivalents of suites/core.php in Swoole's own API, which has no futures or cancellations.

declare(strict_types=1);

namespace Voltaic\Bench;

use Closure;
use Swoole\Coroutine;
use Swoole\Coroutine\Channel;
use Swoole\Event;
use Swoole\Timer;

require __DIR__ . '/../lib/workloads.php';

function nextTick(): void
{
    $id = Coroutine::getCid();
    Event::defer(static fn () => Coroutine::resume($id));
    Coroutine::yield();
}

/** Runs $task in $count coroutines, calls $release, and adds up their results. */
function sumOfCoroutines(int $count, Closure $task, ?Closure $release = null): int
{
    $results = new Channel($count);
    $run = static fn (int $index) => $results->push($task($index));
    for ($i = 0; $i < $count; ++$i) {
        Coroutine::create($run, $i);
    }
    $release && $release();
    for ($i = $sum = 0; $i < $count; ++$i) {
        $sum += $results->pop();
    }

    return $sum;
}

$workloads = [
    'defer' => [200_000, static function (int $n): int {
        $done = 0;
        $callback = static function () use (&$done): void {
            ++$done;
        };
        for ($i = 1; $i <= $n; ++$i) {
            Event::defer($callback);
            $i % 1000 === 0 && nextTick();
        }

        return $done;
    }],
    'timer_reset' => [100_000, static function (int $n): int {
        $noop = static function (): void {
        };
        $ids = [];
        for ($i = 0; $i < $n; ++$i) {
            $slot = $i * 7919 % 10_000;
            if (isset($ids[$slot])) {
                Timer::clear($ids[$slot]);
            }
            $ids[$slot] = Timer::after(1000 * (30 + $i % 97), $noop);
            $i % 100 === 0 && nextTick();
        }
        array_map(Timer::clear(...), $ids);

        return $i;
    }],
    // A bare switch there and back, which goes through no queue.
    'suspend_resume' => [200_000, static function (int $n): int {
        $sum = 0;
        $id = Coroutine::create(static function () use ($n, &$sum): void {
            while ($sum < $n) {
                $sum += (int) Coroutine::yield();
            }
        });
        for ($i = 0; $i < $n; ++$i) {
            Coroutine::resume($id);
        }

        return $sum;
    }],
    'async_await' => [100_000, static function (int $n): int {
        $result = new Channel(1);
        $task = static fn () => $result->push(1);
        for ($i = $sum = 0; $i < $n; ++$i) {
            Coroutine::create($task);
            $sum += $result->pop();
        }

        return $sum;
    }],
    'fan_out' => [20_000, static function (int $n): int {
        for ($i = $sum = 0; $i < $n; $i += 100) {
            $gate = new Channel(1);
            $sum += sumOfCoroutines(100, static fn (): int => $gate->pop() ?: 1, $gate->close(...));
        }

        return $sum;
    }],
    'socket_echo' => [50_000, static function (int $n): int {
        $sockets = [];
        for ($i = 0; $i < 100; ++$i) {
            array_push($sockets, ...swoole_coroutine_socketpair(AF_UNIX, SOCK_STREAM, 0));
        }

        return sumOfCoroutines(200, static function (int $index) use ($sockets, $n): int {
            [$socket, $first] = [$sockets[$index], $index % 2 === 0];
            for ($i = $bytes = 0; $i < $n / 200; ++$i) {
                $first && $socket->send('x');
                $bytes += strlen($socket->recv(64));
                $first || $socket->send('x');
            }

            return $bytes;
        });
    }],
];

Coroutine\run(static function () use ($workloads): void {
    foreach (chosen($workloads) as $name => [$operations, $workload]) {
        printf("%s %.1f\n", $name, bestTime($name, $operations, $workload));
    }
});
