<?php

// Revolt's API, for suites/wide.php.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\DeferredFuture;
use Amp\Interval;
use Closure;
use Fiber;
use Revolt\EventLoop;
use Revolt\EventLoop\FiberLocal;
use RuntimeException;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;
use function Amp\weakClosure;

/** Calls $start with a callback, and waits until that has run $n times. */
function untilCalled(int $n, Closure $start): int
{
    $calls = 0;
    $suspension = EventLoop::getSuspension();
    $start(static function () use (&$calls, $n, $suspension): void {
        if (++$calls === $n) {
            $suspension->resume();
        }
    });
    $suspension->suspend();

    return $calls;
}

/** Registers $n watchers through $register, waits for as many calls, and cancels them. */
function watchers(int $n, Closure $register): int
{
    $ids = [];
    $calls = untilCalled($n, static function (Closure $callback) use ($n, $register, &$ids): void {
        for ($i = 0; $i < $n; ++$i) {
            $ids[] = $register($callback, $i);
        }
    });
    foreach ($ids as $id) {
        EventLoop::cancel($id);
    }

    return min($calls, $n); // A watcher that repeats may fire again before it is cancelled.
}

/** Applies $use to each of $n timers that never fire, and adds up what it returns. */
function withTimers(int $n, Closure $use): int
{
    $noop = static fn () => null;
    for ($i = 0; $i < $n; ++$i) {
        $ids[] = EventLoop::delay(60 + $i % 97, $noop);
    }
    delay(0);
    $sum = $use($ids);
    foreach ($ids as $id) {
        EventLoop::cancel($id);
    }

    return $sum;
}

/** One of a stock of sockets, each always readable and writable. */
function readySocket(int $index): mixed
{
    static $sockets = [];
    while (count($sockets) <= $index) {
        foreach (socketPair() as $socket) {
            fwrite($sockets[] = $socket, 'x');
        }
    }

    return $sockets[$index];
}

$suspendAndResume = static function (int $n): int {
    $resume = static fn (EventLoop\Suspension $suspension) => $suspension->resume(1);
    for ($i = $sum = 0; $i < $n; ++$i) {
        EventLoop::queue($resume, $suspension = EventLoop::getSuspension());
        $sum += $suspension->suspend();
    }

    return $sum;
};

return [
    'queue_arguments' => [SIZES, static fn (int $n): int => untilCalled($n, static function (Closure $count) use ($n) {
        $callback = static fn (int $number, string $label) => $count();
        for ($i = 0; $i < $n; ++$i) {
            EventLoop::queue($callback, $i, label: 'item');
        }
    })],
    'defer' => [SIZES, static fn (int $n): int => watchers($n, static fn ($count) => EventLoop::defer($count))],
    'timers' => [SIZES, static fn (int $n): int => watchers(
        $n,
        static fn (Closure $count, int $i) => EventLoop::delay($i * 7919 % 1000 * 1e-9, $count),
    )],
    'repeat' => [SIZES, static fn (int $n): int => watchers($n, static fn ($count) => EventLoop::repeat(0, $count))],
    'interval_ticks' => [SIZES, static function (int $n): int {
        $calls = untilCalled($n, static function (Closure $count) use (&$interval): void {
            $interval = new Interval(0, $count);
        });

        return $interval->isEnabled() ? min($calls, $n) : 0;
    }],
    'intervals' => [SIZES, static function (int $n): int {
        $noop = static fn () => null;
        for ($i = $sum = 0; $i < $n; ++$i) {
            $intervals[] = $interval = new Interval(60, $noop);
            $sum += (int) $interval->disable()->unreference()->enable()->isEnabled();
        }
        delay(0);

        return $sum;
    }],
    'readable' => [DESCRIPTOR_SIZES, static fn (int $n): int => watchers(
        $n,
        static fn (Closure $count, int $i) => EventLoop::onReadable(readySocket($i), $count),
    )],
    'writable' => [DESCRIPTOR_SIZES, static fn (int $n): int => watchers(
        $n,
        static fn (Closure $count, int $i) => EventLoop::onWritable(readySocket($i), $count),
    )],
    'disable_enable' => [SIZES, static fn (int $n): int => withTimers($n, static function (array $ids): int {
        $sum = 0;
        foreach ($ids as $id) {
            $wasDisabled = !EventLoop::isEnabled(EventLoop::disable($id));
            $sum += (int) (EventLoop::isEnabled(EventLoop::enable($id)) && $wasDisabled);
        }

        return $sum;
    })],
    'unreference' => [SIZES, static fn (int $n): int => withTimers($n, static function (array $ids): int {
        $sum = 0;
        foreach ($ids as $id) {
            $wasUnreferenced = !EventLoop::isReferenced(EventLoop::unreference($id));
            $sum += (int) (EventLoop::isReferenced(EventLoop::reference($id)) && $wasUnreferenced);
        }

        return $sum;
    })],
    'introspect' => [SIZES, static fn (int $n): int => withTimers($n, static function (): int {
        $sum = 0;
        foreach (EventLoop::getIdentifiers() as $id) {
            $sum += (int) (EventLoop::getType($id) === EventLoop\CallbackType::Delay);
        }

        return $sum;
    })],
    'error_handler' => [SIZES, static function (int $n): int {
        $handled = untilCalled($n, static function (Closure $count) use ($n): void {
            EventLoop::setErrorHandler($count);
            $error = new RuntimeException();
            $fail = static fn () => throw $error;
            for ($i = 0; $i < $n; ++$i) {
                EventLoop::queue($fail);
            }
        });
        EventLoop::setErrorHandler(null);

        return $handled;
    }],
    // One signal for many watchers. It is sent from the loop, once they are all active.
    'signal_watchers' => [SIZES, static function (int $n): int {
        EventLoop::defer(static fn () => posix_kill(getmypid(), SIGUSR1) ? null : exit(1));

        return watchers($n, static fn (Closure $count) => EventLoop::onSignal(SIGUSR1, $count));
    }],
    'trap_signal' => [[1_000], static function (int $n): int {
        $send = static fn () => posix_kill(getmypid(), SIGUSR1) ? null : exit(1);
        for ($i = $sum = 0; $i < $n; ++$i) {
            EventLoop::defer($send);
            $sum += (int) (trapSignal([SIGUSR1, SIGUSR2]) === SIGUSR1);
        }

        return $sum;
    }],
    'main_run' => [SIZES, static function (int $n): int {
        $calls = 0;
        $count = static function () use (&$calls): void {
            ++$calls;
        };
        for ($i = 0; $i < $n; ++$i) {
            EventLoop::defer($count);
        }
        EventLoop::run();

        return $calls;
    }],
    // Work done in sequence has no size, so it is timed once.
    'main_suspend' => [[1_000], $suspendAndResume],
    'get_suspension' => [[1_000], $suspendAndResume],
    'own_fiber_suspend' => [[1_000], static function (int $n) use ($suspendAndResume): int {
        $deferred = new DeferredFuture();
        (new Fiber(static fn () => $deferred->complete($suspendAndResume($n))))->start();

        return $deferred->getFuture()->await();
    }],
    'suspension_throw' => [[1_000], static function (int $n): int {
        $suspension = EventLoop::getSuspension();
        $error = new RuntimeException();
        $fail = static fn () => $suspension->throw($error);
        for ($i = $caught = 0; $i < $n; ++$i) {
            EventLoop::queue($fail);
            try {
                $suspension->suspend();
            } catch (RuntimeException) {
                ++$caught;
            }
        }

        return $caught;
    }],
    'fiber_local_keys' => [SIZES, static function (int $n): int {
        $zero = static fn (): int => 0;
        for ($i = $sum = 0; $i < $n; ++$i) {
            $locals[] = $local = new FiberLocal($zero);
            $local->set($local->get() + 1);
        }
        foreach ($locals as $local) {
            $sum += $local->get();
            $local->unset();
        }

        return $sum;
    }],
    'fiber_local_tasks' => [SIZES, static function (int $n): int {
        $local = new FiberLocal(static fn (): int => 0);
        $task = static function () use ($local): int {
            $local->set($local->get() + 1);

            return $local->get();
        };

        return sumOf(futures($n, static fn () => async($task)));
    }],
    'weak_closure' => [SIZES, static function (int $n): int {
        $owner = new class () {
            private int $one = 1;

            public function callback(): Closure
            {
                return weakClosure(fn (): int => $this->one);
            }
        };
        for ($i = $sum = 0; $i < $n; ++$i) {
            $callbacks[] = $owner->callback();
        }
        foreach ($callbacks as $callback) {
            $sum += $callback();
        }

        return $sum;
    }],
];
