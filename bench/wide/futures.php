<?php

// Futures and coroutines, for suites/wide.php.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\DeferredFuture;
use Amp\Future;
use Closure;
use Revolt\EventLoop;
use RuntimeException;

use function Amp\async;
use function Amp\delay;

/** Hangs a chain of $n links, made by $link, on a pending future, completes that with 0, and awaits the end. */
function chain(int $n, Closure $link): int
{
    $deferred = new DeferredFuture();
    for ($i = 0, $future = $deferred->getFuture(); $i < $n; ++$i) {
        $future = $link($future);
    }
    $deferred->complete(0);

    return $future->await();
}

// Made once, so that the error paths time the library and not the engine's backtraces.
$error = new RuntimeException();
$one = static fn (): int => 1;
$fail = static fn () => throw $error;
$increment = static fn (int $value): int => $value + 1;
$tasks = static fn (int $n): int => sumOf(futures($n, static fn () => async($one)));
$completed = static fn (int $n): int => sumOf(futures($n, static fn () => Future::complete(1)));
$delays = static function (int $n): int {
    for ($i = $sum = 0; $i < $n; ++$i) {
        $sum += delay(0) ?? 1;
    }

    return $sum;
};

return [
    'async' => [SIZES, $tasks],
    'main_async' => [SIZES, $tasks],
    'await_completed' => [SIZES, $completed],
    'main_await_completed' => [SIZES, $completed],
    'delay' => [[1_000], $delays],
    'main_delay' => [[1_000], $delays],
    'sleepers' => [FIBER_SIZES, static fn (int $n): int => sumOf(futures($n, static fn () => async($delays, 1)))],
    'async_nested' => [FIBER_SIZES, static function (int $n): int {
        $descend = static fn (Closure $descend, int $depth): int
            => $depth === 0 ? 0 : 1 + async($descend, $descend, $depth - 1)->await();

        return $descend($descend, $n);
    }],
    'async_throws' => [SIZES, static function (int $n) use ($fail): int {
        $caught = 0;
        foreach (futures($n, static fn () => async($fail)) as $future) {
            try {
                $future->await();
            } catch (RuntimeException) {
                ++$caught;
            }
        }

        return $caught;
    }],
    'deferred' => [SIZES, static function (int $n): int {
        for ($i = 0; $i < $n; ++$i) {
            $futures[] = ($pending[] = new DeferredFuture())->getFuture();
        }
        foreach ($pending as $deferred) {
            $deferred->isComplete() || $deferred->complete(1);
        }

        return sumOf($futures);
    }],
    'map_fan' => [SIZES, static function (int $n) use ($increment): int {
        $source = new DeferredFuture();
        $futures = futures($n, static fn () => $source->getFuture()->map($increment));
        $source->complete(0);

        return sumOf($futures);
    }],
    'map_chain' => [SIZES, static fn (int $n): int => chain($n, static fn (Future $f) => $f->map($increment))],
    'catch' => [SIZES, static fn (int $n): int => sumOf(
        futures($n, static fn () => Future::error($error)->catch($one)),
    )],
    'map_throws' => [SIZES, static fn (int $n): int => sumOf(
        futures($n, static fn () => Future::complete()->map($fail)->map($increment)->catch($one)),
    )],
    'finally' => [SIZES, static function (int $n): int {
        $calls = 0;
        $count = static function () use (&$calls): void {
            ++$calls;
        };
        $sum = sumOf(futures($n, static fn () => Future::complete(1)->finally($count)));

        return min($sum, $calls);
    }],
    'ignore' => [SIZES, static function (int $n) use ($error): int {
        for ($i = $sum = 0; $i < $n; ++$i) {
            $sum += (int) ($futures[] = Future::error($error)->ignore())->isComplete();
        }

        return $sum;
    }],
    'unhandled' => [SIZES, static function (int $n) use ($error): int {
        $reported = untilCalled($n, static function (Closure $count) use ($n, $error): void {
            EventLoop::setErrorHandler($count);
            futures($n, static fn () => Future::error($error));
        });
        EventLoop::setErrorHandler(null);

        return $reported;
    }],
];
