<?php

// Cancellations, mostly ones that do fire, for suites/wide.php.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Cancellation;
use Amp\CancelledException;
use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\SignalCancellation;
use Amp\TimeoutCancellation;
use Closure;
use Revolt\EventLoop;

use function Amp\async;
use function Amp\delay;

/** Runs $wait in $n coroutines, cancels them all once they are waiting, and counts those that noticed. */
function cancelWaits(int $n, Closure $wait): int
{
    $source = new DeferredCancellation();
    $task = static function (Cancellation $cancellation) use ($wait): int {
        try {
            $wait($cancellation);

            return 0;
        } catch (CancelledException) {
            return 1;
        }
    };
    $futures = futures($n, static fn () => async($task, $source->getCancellation()));
    EventLoop::queue($source->cancel(...));

    return sumOf($futures);
}

/** Subscribes to $n cancellations made by $make, calls $fire, and counts the notifications. */
function notifications(int $n, Closure $make, Closure $fire): int
{
    $keepAlive = EventLoop::delay(600, static fn () => null); // The cancellations' own watchers are unreferenced.
    $notified = untilCalled($n, static function (Closure $count) use ($n, $make, $fire, &$held): void {
        for ($i = 0; $i < $n; ++$i) {
            ($held[] = $make())->subscribe($count);
        }
        $fire();
    });
    EventLoop::cancel($keepAlive);

    return $notified;
}

return [
    'cancel_subscribers' => [SIZES, static function (int $n): int {
        $source = new DeferredCancellation();

        return notifications($n, $source->getCancellation(...), $source->cancel(...));
    }],
    'cancel_composites' => [SIZES, static function (int $n): int {
        [$source, $other] = [new DeferredCancellation(), new DeferredCancellation()];
        $make = static fn () => new CompositeCancellation($other->getCancellation(), $source->getCancellation());

        return notifications($n, $make, $source->cancel(...));
    }],
    'cancel_timeouts' => [SIZES, static fn (int $n): int => notifications(
        $n,
        static fn () => new TimeoutCancellation(0),
        static fn () => null,
    )],
    'cancel_signal' => [SIZES, static fn (int $n): int => notifications(
        $n,
        static fn () => new SignalCancellation(SIGUSR1),
        static fn () => EventLoop::defer(static fn () => posix_kill(getmypid(), SIGUSR1) ? null : exit(1)),
    )],
    'cancel_awaits' => [FIBER_SIZES, static fn (int $n): int => cancelWaits(
        $n,
        static fn (Cancellation $cancellation) => (new DeferredFuture())->getFuture()->await($cancellation),
    )],
    'cancel_delays' => [FIBER_SIZES, static fn (int $n): int => cancelWaits(
        $n,
        static fn (Cancellation $cancellation) => delay(600, cancellation: $cancellation),
    )],
    'own_cancellation' => [[1_000], static function (int $n): int {
        $cancellation = new class () implements Cancellation {
            private array $callbacks = [];

            public function subscribe(Closure $callback): string
            {
                $this->callbacks['only'] = $callback;

                return 'only';
            }

            public function unsubscribe(string $id): void
            {
                unset($this->callbacks[$id]);
            }

            public function isRequested(): bool
            {
                return false;
            }

            public function throwIfRequested(): void
            {
            }
        };
        $one = static fn (): int => 1;
        for ($i = $sum = 0; $i < $n; ++$i) {
            $sum += async($one)->await($cancellation);
        }

        return $sum;
    }],
    'unsubscribe' => [SIZES, static function (int $n): int {
        $source = new DeferredCancellation();
        $cancellation = $source->getCancellation();
        $left = $n;
        $miss = static function () use (&$left): void {
            --$left;
        };
        for ($i = 0; $i < $n; ++$i) {
            $ids[] = $cancellation->subscribe($miss);
        }
        foreach ($ids as $id) {
            $cancellation->throwIfRequested();
            $cancellation->unsubscribe($id);
        }
        $source->cancel();
        delay(0);

        return $left;
    }],
];
