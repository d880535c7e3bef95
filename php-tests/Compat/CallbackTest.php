<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CancelledException;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\Interval;
use Revolt\EventLoop;
use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\UncaughtThrowable;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;
use function Amp\weakClosure;

/** Identifiers, how closures are called, and where their errors go. */
final class CallbackTest extends TestCase
{
    public function testMethodsUsedAsCallbacksIgnoreSurplusArguments(): void
    {
        [$socket] = self::socketPair();
        $suspension = EventLoop::getSuspension();
        $id = EventLoop::onWritable($socket, $suspension->resume(...));
        self::assertSame($id, $suspension->suspend());
        EventLoop::cancel($id);

        $deferred = new \Amp\DeferredFuture();
        EventLoop::queue($deferred->complete(...), 'first', 'surplus');
        self::assertSame('first', $deferred->getFuture()->await());
        self::assertTrue(\Amp\Future::complete()->map($deferred->isComplete(...))->await());
        $wait = \Amp\async(\Amp\Future\await(...), [\Amp\Future::complete(1)], null, 'surplus');
        self::assertSame([1], $wait->await());
        EventLoop::defer(EventLoop::getDriver()->stop(...));
        EventLoop::run();
        if (!PHP_DEBUG) {
            self::assertSame('late', (new \Amp\TimeoutException('late', 0, null))->getMessage());
        }
    }

    public function testIdentifiersCountInLettersPerDriverAndAreNotReused(): void
    {
        for ($ids = []; count($ids) < 704;) {
            EventLoop::cancel($ids[] = EventLoop::defer(fn () => null));
        }
        self::assertSame(
            ['a', 'b', 'z', 'aa', 'az', 'ba', 'zz', 'aaa'],
            array_map(fn (int $i) => $ids[$i], [0, 1, 25, 26, 51, 52, 701, 702]),
        );
        self::assertSame('a', $this->createDriver()->defer(fn () => null));
    }

    public function testIntrospection(): void
    {
        [$socket] = self::socketPair();
        $nothing = fn () => null;
        $ids = [
            EventLoop::defer($nothing),
            EventLoop::delay(1, $nothing),
            EventLoop::repeat(1, $nothing),
            EventLoop::onReadable($socket, $nothing),
            EventLoop::onWritable($socket, $nothing),
            EventLoop::onSignal(SIGUSR1, $nothing),
        ];
        self::assertSame($ids, EventLoop::getIdentifiers());
        self::assertSame(CallbackType::cases(), array_map(EventLoop::getType(...), $ids));
        $changes = [
            'disable' => [false, true],
            'unreference' => [false, false],
            'enable' => [true, false],
            'reference' => [true, true],
        ];
        foreach ($ids as $id) {
            foreach ($changes as $method => [$enabled, $referenced]) {
                self::assertSame([$id, $id], [EventLoop::$method($id), EventLoop::$method($id)]);
                self::assertSame([$enabled, $referenced], [EventLoop::isEnabled($id), EventLoop::isReferenced($id)]);
                self::assertSame(
                    ['type' => EventLoop::getType($id), 'enabled' => $enabled, 'referenced' => $referenced],
                    EventLoop::getDriver()->__debugInfo()[$id],
                );
            }
            EventLoop::cancel($id);
        }
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testCallbacksReceiveTheirIdentifierAndSubject(): void
    {
        [$socket, $peer] = self::socketPair();
        fwrite($peer, 'x');
        $callback = function (mixed ...$arguments): void {
            $this->note($arguments);
            EventLoop::cancel($arguments[0]);
        };
        EventLoop::defer($callback);
        EventLoop::onReadable($socket, $callback);
        EventLoop::onWritable($socket, $callback);
        EventLoop::repeat(0, $callback);
        EventLoop::run();
        $this->assertNoted(['a'], ['b', $socket], ['c', $socket], ['d']);
    }

    public function testNonNullReturnIsAnErrorExceptFromMicrotasks(): void
    {
        EventLoop::queue(fn () => 1);
        EventLoop::run();
        $id = EventLoop::defer(fn () => false);
        $place = ' defined in ' . __FILE__ . ':' . (__LINE__ - 1);
        $error = self::assertThrows(UncaughtThrowable::class, $place, EventLoop::run(...))->getPrevious();
        self::assertInstanceOf(InvalidCallbackError::class, $error);
        self::assertSame([$id, InvalidCallbackError::E_NONNULL_RETURN], [$error->getCallbackId(), $error->getCode()]);
        self::assertStringStartsWith('Non-null return value received from callback ', $error->getMessage());
    }

    public function testClosuresAreCalledWithStrictTypes(): void
    {
        $wantsInt = fn (int $number) => $number;
        $calls = [
            async($wantsInt, '1'),
            Future::complete('1')->map($wantsInt),
            async(strlen(...), 1),
            async(weakClosure(fn (int $number) => $number), '1'),
        ];
        [$errors, $values] = Future\awaitAll($calls);
        self::assertSame([[0, 1, 2], [3 => 1]], [array_keys($errors), $values]); // Closure::call() is not strict.
        self::assertContainsOnlyInstancesOf(\TypeError::class, $errors);
        self::assertSame(1.0, async(fn (float $number) => $number, 1)->await());

        EventLoop::setErrorHandler(fn (\Throwable $error) => $this->note($error::class));
        EventLoop::queue($wantsInt, '1');
        EventLoop::defer(fn (bool $id) => null);
        EventLoop::defer(fn (string $id, $missing) => null);
        EventLoop::run();
        $this->assertNoted(\TypeError::class, \TypeError::class, \ArgumentCountError::class);
    }

    public function testEveryKindOfClosureCanBeCalled(): void
    {
        $magic = new class () {
            public function __call(string $name, array $arguments): array
            {
                return [$name, $arguments];
            }
        };
        $counter = function (): int {
            static $count = 0;
            return ++$count;
        };
        $byReference = function &(array &$list): array {
            $list[] = 2;
            return $list;
        };
        $original = [1];
        self::assertSame(['missing', [1, 2]], async($magic->missing(...), 1, 2)->await());
        self::assertSame([1, 2], Future\await([async($counter), async($counter)]));
        self::assertSame([[1, 2], [1]], [async($byReference, $original)->await(), $original]);
        self::assertSame([7], iterator_to_array(async(fn (int $item) => yield $item, 7)->await()));
        self::assertSame(range(1, 300), async(fn () => func_get_args(), ...range(1, 300))->await());
        self::assertSame(self::class, async(static fn () => static::class)->await());
        self::assertSame('aa', async(str_repeat(...), times: 2, string: 'a')->await());
    }

    public function testQueueAndAsyncForwardNamedArguments(): void
    {
        $callback = fn (int $a, int $b = 2, int $c = 3, int ...$rest) => $this->note([$a, $b, $c, $rest]);
        EventLoop::queue($callback, 1, c: 30, other: 4);
        async($callback, c: 30, a: 10)->await();
        $this->assertNoted([1, 2, 30, ['other' => 4]], [10, 2, 30, []]);
        self::assertThrows(\Error::class, 'Unknown named parameter $x', async(fn () => 1, x: 1)->await(...));
        self::assertThrows(\Error::class, 'overwrites previous argument', async($callback, 1, a: 1)->await(...));
    }

    public function testOwnParametersCanBeNamed(): void
    {
        $source = new DeferredCancellation();
        $source->cancel(previous: null);
        $token = $source->getCancellation();
        self::assertThrows(CancelledException::class, '', fn () => delay(60, cancellation: $token));
        self::assertThrows(CancelledException::class, '', fn () => trapSignal(cancellation: $token, signals: SIGUSR1));
        self::assertSame([1], Future\awaitAnyN(futures: [Future::complete(value: 1)], count: 1));
        EventLoop::cancel(callbackId: EventLoop::repeat(closure: fn () => null, interval: 1));
        self::assertFalse((new Interval(reference: false, closure: fn () => null, interval: 1))->isReferenced());
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testMethodsAndFunctionsServeAsCallbacks(): void
    {
        $deferred = new DeferredFuture();
        EventLoop::defer($deferred->complete(...));
        self::assertSame('a', async($deferred->getFuture()->await(...))->await());

        $suspension = EventLoop::getSuspension();
        EventLoop::queue($suspension->resume(...), value: 5);
        self::assertSame(5, $suspension->suspend());

        $failed = new DeferredFuture();
        $source = new DeferredCancellation();
        $source->getCancellation()->subscribe($failed->error(...));
        EventLoop::queue($source->cancel(...));
        self::assertThrows(CancelledException::class, '', $failed->getFuture()->await(...));

        EventLoop::repeat(0, EventLoop::cancel(...));
        self::assertSame([[1]], Future\await([async(Future\await(...), [Future::complete(1)])]));
        self::assertNull(async(delay(...), 0)->await());
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testCallbacksShareAFiberUntilOneSuspends(): void
    {
        $fibers = [];
        $record = function () use (&$fibers): void {
            $fibers[] = \Fiber::getCurrent();
        };
        EventLoop::queue($record);
        EventLoop::defer($record);
        EventLoop::defer(function () use ($record): void {
            $record();
            delay(0);
        });
        EventLoop::defer($record);
        EventLoop::run();
        self::assertContainsOnlyInstancesOf(\Fiber::class, $fibers);
        self::assertSame([true, true, true, false], array_map(fn (\Fiber $fiber) => $fiber === $fibers[0], $fibers));
    }

    public function testFiberThatSuspendedLeavesNoWeakMapEntryForLaterTasks(): void
    {
        $seen = new \WeakMap();
        for ($i = 0; $i < 5; $i++) {
            async(function () use ($seen): void {
                $this->note([isset($seen[\Fiber::getCurrent()]), isset($seen[EventLoop::getSuspension()])]);
                $seen[\Fiber::getCurrent()] = $seen[EventLoop::getSuspension()] = true;
                delay(0);
            });
            EventLoop::run();
            $this->assertNoted([false, false]);
        }
        self::assertCount(0, $seen);
    }

    public function testClosureIsReleasedWhenItHasRunOrIsCancelled(): void
    {
        $holding = function (string $name): \Closure {
            $held = $this->tracked($name);
            return function () use ($held): void {
            };
        };
        EventLoop::cancel(EventLoop::delay(1, $holding('cancelled')));
        $this->assertNoted('cancelled');
        EventLoop::queue($holding('microtask'));
        EventLoop::defer($holding('defer'));
        EventLoop::defer($this->noting('next'));
        EventLoop::run();
        $this->assertNoted('microtask', 'defer', 'next');
    }

    public function testErrorHandlerRunsAtOnceInANewFiberAndMayWait(): void
    {
        self::assertNull(EventLoop::getErrorHandler());
        EventLoop::setErrorHandler($handler = function (\Throwable $error) use (&$failing): void {
            $this->note([$error->getMessage(), \Fiber::getCurrent() !== $failing]);
            delay(0);
            $this->note('handled');
        });
        self::assertSame($handler, EventLoop::getErrorHandler());
        EventLoop::queue(function () use (&$failing): void {
            $failing = \Fiber::getCurrent();
            throw new \Exception('boom');
        });
        EventLoop::queue($this->noting('next'));
        EventLoop::run();
        $this->assertNoted(['boom', true], 'next', 'handled');
    }

    public function testUncaughtThrowableIsWrappedOnce(): void
    {
        $cause = new \RuntimeException('boom');
        EventLoop::defer(fn () => throw $cause);
        EventLoop::defer($this->noting('later'));
        $error = self::assertThrows(UncaughtThrowable::class, 'handle such exceptions: boom', EventLoop::run(...));
        self::assertSame($cause, $error->getPrevious());
        $this->assertNoted();

        EventLoop::defer(fn () => throw $error);
        self::assertSame($error, self::assertThrows(UncaughtThrowable::class, '', EventLoop::run(...)));
        $this->assertNoted('later');
    }

    public function testThrowingErrorHandlerEndsTheRun(): void
    {
        EventLoop::setErrorHandler(fn () => throw new \LogicException('second'));
        EventLoop::queue(fn () => throw new \Exception('first'));
        $message = 'Uncaught LogicException thrown in event loop error handler';
        self::assertThrows(UncaughtThrowable::class, $message, EventLoop::run(...));
    }
}
