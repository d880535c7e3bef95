<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\DeferredFuture;
use Revolt\EventLoop;
use Revolt\EventLoop\UncaughtThrowable;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

final class SuspensionTest extends TestCase
{
    public function testEachFiberHasOneWeaklyCachedSuspension(): void
    {
        $main = EventLoop::getSuspension();
        self::assertSame($main, EventLoop::getSuspension());
        self::assertNotSame($main, async(EventLoop::getSuspension(...))->await());
        self::assertTrue(async(fn () => EventLoop::getSuspension() === EventLoop::getSuspension())->await());
        self::assertNull(async(fn () => \WeakReference::create(EventLoop::getSuspension())->get())->await());
    }

    public function testPendingSuspensionKeepsItsFiberAlive(): void
    {
        (new \Fiber(function () use (&$suspension): void {
            $suspension = EventLoop::getSuspension();
            $this->note($suspension->suspend());
        }))->start();
        EventLoop::run();
        $suspension->resume('alive');
        EventLoop::run();
        $this->assertNoted('alive');
    }

    public function testMisuseThrows(): void
    {
        $main = EventLoop::getSuspension();
        $early = 'Must call suspend() before calling';
        self::assertThrows(\Error::class, "$early resume()", $main->resume(...));
        self::assertThrows(\Error::class, "$early throw()", fn () => $main->throw(new \Exception()));
        self::assertThrows(\Error::class, 'from another fiber', (new \Fiber($main->suspend(...)))->start(...));
        EventLoop::queue(function () use ($main, $early): void {
            self::assertThrows(\Error::class, 'before calling suspend() again', $main->suspend(...));
            $main->resume('once');
            self::assertThrows(\Error::class, "$early resume()", $main->resume(...));
        });
        self::assertSame('once', $main->suspend());
    }

    public function testResumingAFiberTakesItsTurnInTheQueue(): void
    {
        EventLoop::queue(function () use (&$suspension): void {
            $suspension = EventLoop::getSuspension();
            $this->note($suspension->suspend());
            $this->note(self::assertThrows(\Exception::class, '', $suspension->suspend(...))->getMessage());
        });
        EventLoop::defer(function () use (&$suspension): void {
            EventLoop::queue($this->noting('before'));
            $suspension->resume('resumed');
            EventLoop::queue($this->noting('after'));
            EventLoop::queue($suspension->throw(...), new \Exception('thrown'));
        });
        EventLoop::run();
        $this->assertNoted('before', 'resumed', 'after', 'thrown');
    }

    public function testResumingMainJumpsTheQueue(): void
    {
        $main = EventLoop::getSuspension();
        EventLoop::queue(function () use ($main): void {
            $main->resume('main');
            $this->note('callback ends');
        });
        EventLoop::queue($this->noting('older'));
        $this->note($main->suspend());
        EventLoop::run();
        $this->assertNoted('callback ends', 'main', 'older');
    }

    /** @dataProvider fatalWaits */
    public function testDeadlockOrErrorKillsTheSuspensionOfMain(\Closure $task, string $class, string $text): void
    {
        $main = EventLoop::getSuspension();
        EventLoop::queue($task);
        self::assertThrows($class, $text, $main->suspend(...));
        $main->resume();
        $main->throw(new \Exception());
        self::assertThrows(\Error::class, 'cannot be suspended after an uncaught exception', $main->suspend(...));
        self::assertNotSame($main, EventLoop::getSuspension());
        self::assertSame(1, async(fn () => 1)->await());
    }

    public static function fatalWaits(): iterable
    {
        yield 'deadlock' => [fn () => null, \Error::class, 'Event loop terminated without resuming the current'];
        yield 'error' => [fn () => throw new \Exception('boom'), UncaughtThrowable::class, 'boom'];
    }

    public function testDeadlockMessageShowsWhereFibersWait(): void
    {
        $gate = new DeferredFuture();
        $task = async(fn () => $gate->getFuture()->await());
        self::assertThrows(\Error::class, __FILE__ . ':' . (__LINE__ - 1) . ' Amp\Future->await()', $task->await(...));
    }

    public function testUsersOwnFiberCanMixWaitsWithItsOwnSwitches(): void
    {
        $fiber = new \Fiber(function (): string {
            delay(0);
            $this->note(\Fiber::suspend());
            return async(fn () => 'done')->await();
        });
        self::assertNull($fiber->start());
        EventLoop::run();
        $fiber->resume('by hand');
        EventLoop::run();
        $this->assertNoted('by hand');
        self::assertSame('done', $fiber->getReturn());
    }

    public function testCoroutineCanBeDrivenAsAPlainFiber(): void
    {
        $task = async(function () use (&$fiber): string {
            $fiber = \Fiber::getCurrent();
            return \Fiber::suspend();
        });
        EventLoop::run();
        self::assertTrue($fiber->isSuspended());
        self::assertSame(__FILE__, (new \ReflectionFiber($fiber))->getExecutingFile());
        $fiber->resume('by hand');
        self::assertSame('by hand', $task->await());
    }

    public function testFibersNestInsideACoroutine(): void
    {
        async(function (): void {
            (new \Fiber(function (): void {
                delay(0);
                $this->note('inner');
            }))->start();
            $this->note('outer');
        });
        EventLoop::run();
        $this->assertNoted('outer', 'inner');
    }
}
