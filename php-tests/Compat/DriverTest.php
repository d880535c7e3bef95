<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\Future;
use Amp\Interval;
use Amp\TimeoutCancellation;
use Amp\TimeoutException;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\DriverFactory;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Revolt\EventLoop\Driver\TracingDriver;
use Revolt\EventLoop\FiberLocal;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\UncaughtThrowable;
use Voltaic\Tests\Support\TestCase;
use Voltaic\Tests\Support\WrappingDriver;

use function Amp\async;
use function Amp\delay;

/** Choosing a driver, and Amp on drivers other than the default. */
final class DriverTest extends TestCase
{
    protected function tearDown(): void
    {
        putenv('REVOLT_DRIVER');
        putenv('REVOLT_DRIVER_DEBUG_TRACE');
    }

    public function testFactoryFollowsTheEnvironment(): void
    {
        $create = (new DriverFactory())->create(...);
        putenv('REVOLT_DRIVER=' . StreamSelectDriver::class);
        self::assertInstanceOf(StreamSelectDriver::class, $create());
        putenv('REVOLT_DRIVER=Missing');
        self::assertThrows(\Error::class, "Driver 'Missing' does not exist.", $create);
        putenv('REVOLT_DRIVER=stdClass');
        self::assertThrows(\Error::class, "'stdClass' is not a subclass of 'Revolt\EventLoop\Driver'.", $create);
        putenv('REVOLT_DRIVER=0');
        putenv('REVOLT_DRIVER_DEBUG_TRACE=1');
        self::assertInstanceOf(TracingDriver::class, $create());
        putenv('REVOLT_DRIVER_DEBUG_TRACE=0');
        self::assertNotInstanceOf(TracingDriver::class, $create());
    }

    /** @dataProvider drivers */
    public function testAmpRunsOnAnyDriver(\Closure $create): void
    {
        EventLoop::setDriver($driver = $create($this->createDriver()));
        self::assertSame($driver, EventLoop::getDriver());
        $local = new FiberLocal(fn () => 'initial');
        $interval = new Interval(600, fn () => null);
        self::assertSame(['a'], $driver->getIdentifiers());
        unset($interval);

        [$errors, $values] = Future\awaitAll([
            async(fn () => $local->set('leaked')),
            async($local->get(...))->map(strtoupper(...)),
            async(fn () => delay(600, true, new CompositeCancellation(new TimeoutCancellation(0)))),
        ]);
        self::assertSame([null, 'INITIAL'], $values);
        self::assertInstanceOf(TimeoutException::class, $errors[2]->getPrevious());
        Future::error(new \Exception('dropped'));
        self::assertThrows(UncaughtThrowable::class, 'Unhandled future', $driver->run(...));
        self::assertSame([], $driver->getIdentifiers());
    }

    public static function drivers(): iterable
    {
        yield 'default' => [fn (Driver $default) => $default];
        yield 'select' => [fn () => new StreamSelectDriver()];
        yield 'tracing' => [fn (Driver $default) => new TracingDriver($default)];
        yield 'wrapper' => [fn (Driver $default) => new WrappingDriver($default, fn () => null)];
    }

    public function testTracingDriverDumpsWhatKeepsTheLoopAlive(): void
    {
        EventLoop::setDriver($driver = new TracingDriver($this->createDriver()));
        $id = EventLoop::delay(600, fn () => null);
        self::assertStringContainsString(__FILE__ . ':' . (__LINE__ - 1), $driver->dump());
        EventLoop::cancel($id);
        self::assertThrows(InvalidCallbackError::class, 'Cancellation trace: #0', fn () => EventLoop::enable($id));
    }

    public function testWrapperSeesEveryCall(): void
    {
        EventLoop::setDriver(new WrappingDriver($this->createDriver(), $this->note(...)));
        async(fn () => 1)->map(fn () => 2)->await();
        $this->assertNoted('queue', 'getSuspension', 'queue', 'queue');
        delay(0);
        $this->assertNoted('getSuspension', 'delay', 'cancel');
        new TimeoutCancellation(1);
        $this->assertNoted('delay', 'unreference', 'cancel');
        (new DeferredCancellation())->getCancellation()->subscribe(fn () => null);
        Future::error(new \Exception());
        $this->assertNoted('queue', 'queue');
    }

    public function testWrapperMayDecorateQueuedClosures(): void
    {
        $inner = $this->createDriver();
        $wrapper = $this->createMock(Driver::class);
        $wrapper->method('getSuspension')->willReturnCallback($inner->getSuspension(...));
        $wrapper->method('queue')->willReturnCallback(
            fn (\Closure $closure, mixed ...$arguments) => $inner->queue(function () use ($closure, $arguments): void {
                $this->note('enter');
                $closure(...$arguments);
            }),
        );
        EventLoop::setDriver($wrapper);
        self::assertSame(4, async(fn (int $n) => $n + 1, n: 1)->map(fn (int $n) => $n * 2)->await());
        $this->assertNoted('enter', 'enter', 'enter');
    }

    public function testDriversAreIndependent(): void
    {
        $other = $this->createDriver();
        $other->defer($this->noting('other'));
        EventLoop::defer($this->noting('global'));
        self::assertNotSame($other->getSuspension(), EventLoop::getSuspension());
        $other->run();
        $this->assertNoted('other');
        EventLoop::run();
        $this->assertNoted('global');
    }

    public function testReplacedDriverIsFreedWithItsCallbacks(): void
    {
        $perDriver = new \WeakMap();
        $perDriver[EventLoop::getDriver()] = $this->tracked('driver');
        EventLoop::defer(fn () => null);
        EventLoop::run();
        EventLoop::delay(600, fn () => null);
        EventLoop::setDriver($this->createDriver());
        gc_collect_cycles();
        $this->assertNoted('driver');
    }

    public function testPrivateDriverPropertyCanBeOverwritten(): void
    {
        delay(0);
        $driver = new StreamSelectDriver();
        \Closure::bind(static fn () => EventLoop::$driver = $driver, null, EventLoop::class)();
        async($this->noting('ran'));
        $driver->run();
        $this->assertNoted('ran');
    }
}
