<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\CancelledException;
use Amp\DeferredFuture;
use Revolt\EventLoop;

use function Amp\delay;

final class HealthTest extends PoolTestCase
{
    public function testDeadResourcesAreReplacedEvenAboveMin(): void
    {
        $check = fn (int $number) => $number === 3 ? throw new CancelledException() : $number !== 1;
        $pool = $this->numbers(healthcheck: $check, healthcheckInterval: 1);
        array_map($pool->release(...), [$pool->acquire(), $pool->acquire(), $pool->acquire()]);
        $pool->setCircuitBreakerStrategy(new RecordingStrategy(fn (string $event) => $this->note($event)));
        delay(0.005);
        $this->assertNoted('Resource validation failed', 'destroyed 1', 'destroyed 3');
        self::assertCounts($pool, idle: 3, active: 0);
        self::assertSame([4, 2, 5], [$pool->acquire(), $pool->acquire(), $pool->acquire()]);
    }

    public function testEveryTickRefillsToMinThroughAnOutage(): void
    {
        $calls = 0;
        $factory = function () use (&$calls): int {
            return ++$calls > 2 && $calls < 6 ? throw new \RuntimeException('refused') : $calls;
        };
        $pool = $this->numbers(factory: $factory, beforeRelease: fn () => false, min: 2, healthcheckInterval: 1);
        array_map($pool->release(...), [$pool->acquire(), $pool->acquire()]);
        self::until(fn () => count($pool) === 2);
        self::assertSame([6, 7], [$pool->acquire(), $pool->acquire()]);
    }

    public function testSlowSweepRunsAloneAndKeepsItsSlot(): void
    {
        $gate = new DeferredFuture();
        $check = fn (int $number) => $this->note("checking $number") ?? $gate->getFuture()->await();
        $pool = $this->numbers(healthcheck: $check, min: 2, max: 2, healthcheckInterval: 1);
        [delay(0.005), delay(0.005)];
        $this->assertNoted('checking 1');
        self::assertSame([2, null], [$pool->tryAcquire(), $pool->tryAcquire()]);
        $waiter = self::start($pool->acquire(...));
        $gate->complete(true);
        self::assertSame(1, $waiter->await());
    }

    public function testRefillIsDestroyedAfterClose(): void
    {
        $gate = new DeferredFuture();
        $values = [1];
        $factory = function () use (&$values, $gate): int {
            return array_shift($values) ?? $gate->getFuture()->await();
        };
        $pool = $this->numbers(factory: $factory, healthcheck: fn () => false, min: 1, healthcheckInterval: 1);
        self::until(fn () => $pool->activeCount() === 1);
        $pool->close();
        $gate->complete(2);
        delay(0);
        $this->assertNoted('destroyed 1', 'destroyed 2');
        self::assertCounts($pool, idle: 0, active: 0);
    }

    public function testTimerKeepsNeitherTheLoopNorThePoolAlive(): void
    {
        $pool = $this->numbers(healthcheck: fn () => true, min: 1, healthcheckInterval: 1);
        EventLoop::run();
        self::assertCount(1, EventLoop::getIdentifiers());
        unset($pool);
        $this->assertNoted('destroyed 1');
        self::assertSame([], EventLoop::getIdentifiers());
    }
}
