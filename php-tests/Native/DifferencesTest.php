<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\Interval;
use Revolt\EventLoop;
use Voltaic\NativeDriver;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** Pins the entries of docs/compatibility.md that no other test does. */
final class DifferencesTest extends TestCase
{
    public function testIterateReturnsAnIteratorThatIsNoGenerator(): void
    {
        $iterator = Future::iterate([]);
        self::assertInstanceOf(\Iterator::class, $iterator);
        self::assertNotInstanceOf(\Generator::class, $iterator);
    }

    public function testInternalsHaveOurNamesAndNoFrames(): void
    {
        self::assertStringStartsWith('Voltaic\Internal', EventLoop::getSuspension()::class);
        self::assertStringStartsWith('Voltaic\Internal', (new DeferredCancellation())->getCancellation()::class);
        self::assertSame([], class_uses(Future::class));
        self::assertArrayNotHasKey('file', async(static fn () => debug_backtrace())->await()[0]);
        Future::error(new \Exception());
        self::assertThrows(EventLoop\UncaughtThrowable::class, 'callback Amp\Future::__destruct;', EventLoop::run(...));
    }

    public function testObjectsAreEqualOnlyToThemselves(): void
    {
        self::assertFalse(Future::complete(1) == Future::complete(1));
    }

    public function testFutureLivesWhileItsTaskDoes(): void
    {
        $future = \WeakReference::create(async(static fn () => null));
        self::assertNotNull($future->get());
        delay(0);
        self::assertNull($future->get());
    }

    public function testBufferedStreamHoldsNoOtherBack(): void
    {
        [$buffered, $peer] = self::socketPair();
        fwrite($peer, "first\nsecond\n");
        fgets($buffered);
        $ids = [
            EventLoop::onReadable($buffered, $this->noting('buffered')),
            EventLoop::onWritable($peer, $this->noting('writable')),
        ];
        delay(0);
        array_map(EventLoop::cancel(...), $ids);
        $this->assertNoted('buffered', 'writable');
    }

    public function testGuessedIdUnsubscribesNoWait(): void
    {
        $source = new DeferredCancellation();
        $wait = async(delay(...), 3600, cancellation: $source->getCancellation());
        delay(0);
        $source->getCancellation()->unsubscribe('a');
        $source->cancel();
        self::assertThrows(\Amp\CancelledException::class, 'cancelled', $wait->await(...));
    }

    public function testWaitThatWasCutShortLeavesNothingToGoOffLater(): void
    {
        $deferred = new DeferredFuture();
        $task = async(function () use ($deferred, &$suspension): void {
            $suspension = EventLoop::getSuspension();
            self::assertThrows(\LogicException::class, 'stop', $deferred->getFuture()->await(...));
        });
        delay(0);
        $suspension->throw(new \LogicException('stop'));
        $task->await();
        $deferred->complete();
        EventLoop::run();
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testSuspensionEndsWithItsTask(): void
    {
        async(static function () use (&$stale): void {
            $stale = EventLoop::getSuspension();
            delay(0);
            async(delay(...), 0.001);
        })->await();
        self::assertThrows(\Error::class, 'Must call suspend()', $stale->resume(...));
    }

    public function testEndedFiberIsNotHeldByItsSuspension(): void
    {
        $fiber = new \Fiber(static function () use (&$suspension): void {
            $suspension = EventLoop::getSuspension();
            self::assertThrows(\LogicException::class, 'stop', $suspension->suspend(...));
        });
        $fiber->start();
        $fiber = \WeakReference::create($fiber);
        $suspension->throw(new \LogicException('stop'));
        delay(0);
        self::assertNull($fiber->get());
    }

    public function testIntervalStaysWithTheDriverThatMadeIt(): void
    {
        $first = EventLoop::getDriver();
        $interval = new Interval(1, static fn () => null);
        EventLoop::setDriver(new NativeDriver());
        $id = EventLoop::defer(static fn () => null);
        unset($interval);
        self::assertSame([[], [$id]], [$first->getIdentifiers(), EventLoop::getIdentifiers()]);
    }

    public function testSignalWatchersDoNotGoThroughPcntl(): void
    {
        $id = EventLoop::onSignal(SIGWINCH, static fn () => null);
        delay(0);
        self::assertSame(SIG_DFL, pcntl_signal_get_handler(SIGWINCH));
        EventLoop::cancel($id);
    }
}
