<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Amp\DeferredFuture;
use Amp\TimeoutCancellation;
use OxPHP\Shared\Map;
use OxPHP\Shared\OperationTimeoutException;
use OxPHP\Shared\Pool;
use OxPHP\Shared\StaleHandleException;
use OxPHP\Shared\TypeException;
use Revolt\EventLoop;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

final class PoolTest extends SharedTestCase
{
    private int $made = 0;

    private function make(): object
    {
        return (object) ['number' => ++$this->made];
    }

    private function pool(int $maxSize, int $idleTimeoutMs = 0): Pool
    {
        return new Pool([$this, 'make'], fn ($item) => $this->note("destroy $item->number"), $maxSize, $idleTimeoutMs);
    }

    public function testReusesCreatesAndSaturates(): void
    {
        $pool = $this->pool(2);
        [$first, $second] = [$pool->acquire(), $pool->tryAcquire()];
        self::assertNull($pool->tryAcquire());
        self::assertThrows(OperationTimeoutException::class, 'timed out', fn () => $pool->acquireTimeout(1));
        $second->release();
        $second->release();
        self::assertThrows(StaleHandleException::class, 'released', $second->get(...));
        $stats = $pool->stats();
        self::assertSame([1, 1, 0], [$stats->inUse(), $stats->idle(), $stats->waiting()]);
        self::assertSame([2, 2, 0.5], [$stats->size(), $stats->maxSize(), $stats->utilization()]);
        self::assertSame(2, $pool->withTimeout(fn ($item) => $item->number, 1));
        self::assertSame(1, $pool->evict());
        $this->assertNoted('destroy 2');
        unset($pool, $first);
        $this->assertNoted('destroy 1');
    }

    public function testWaitersAreServedInOrder(): void
    {
        $pool = $this->pool(1);
        $handle = $pool->acquire();
        $waiters = array_map(fn (int $turn) => async($pool->with(...), $this->noting($turn)), range(1, 3));
        delay(0);
        self::assertSame(3, $pool->stats()->waiting());
        unset($handle);
        await($waiters);
        $this->assertNoted(1, 2, 3);
        self::assertSame(1, $this->made);
    }

    public function testFailuresUseNoSlot(): void
    {
        $results = [fn () => throw new \DomainException('factory'), fn () => 'text', fn () => new \stdClass()];
        $factory = function () use (&$results) {
            return array_shift($results)();
        };
        $pool = new Pool($factory, fn () => throw new \DomainException('swallowed'), 1);
        self::assertThrows(\DomainException::class, 'factory', $pool->acquire(...));
        self::assertThrows(TypeException::class, 'string returned', $pool->acquire(...));
        self::assertThrows(\LogicException::class, '', fn () => $pool->with(fn () => throw new \LogicException()));
        self::assertSame([1, 0], [$pool->evict(), $pool->stats()->size()]);
        self::assertThrows(TypeException::class, '$maxSize', fn () => $this->pool(0));
        self::assertThrows(TypeException::class, '$idleTimeoutMs', fn () => $this->pool(1, -1));
    }

    public function testIdleObjectsExpireWithoutKeepingTheLoopAlive(): void
    {
        $patient = $this->pool(1, 3_600_000);
        $patient->acquire();
        EventLoop::run();

        $destroyed = new DeferredFuture();
        $pool = new Pool($this->make(...), $destroyed->complete(...), 1, 1);
        $pool->acquire();
        $keepAlive = EventLoop::delay(60, fn () => null);
        self::assertSame(2, $destroyed->getFuture()->await(new TimeoutCancellation(30))->number);
        EventLoop::cancel($keepAlive);
        self::assertSame(1, $patient->stats()->idle());
    }

    public function testKeepsItsObjectsWhileItIsOnlyStored(): void
    {
        $map = new Map();
        $map->set('pool', $this->pool(1));
        $map->get('pool')->acquire();
        self::assertSame(1, $map->get('pool')->acquire()->get()->number);
        $this->assertNoted();
        $map->clear();
        delay(0.001);
        $this->assertNoted('destroy 1');
    }

    public function testACycleThroughItsCallbacksIsCollected(): void
    {
        $service = new \stdClass();
        $service->pool = new Pool(fn () => (object) ['of' => $service], $this->noting('destroyed'));
        $service->handle = $service->pool->acquire();
        $service->pool->acquire();
        unset($service);
        gc_collect_cycles();
        $this->assertNoted('destroyed', 'destroyed');
    }

    public function testADestructorCannotReachCallbacksThatAreBeingCollected(): void
    {
        $output = self::child(<<<'PHP'
            class Cycle
            {
                public $self, $pool;

                public function __construct(private Closure $atEnd)
                {
                    $this->self = $this;
                }

                public function __destruct()
                {
                    ($this->atEnd)($this);
                }
            }
            $map = new Map();
            $fetch = function () use ($map, &$pool) {
                ($pool = $map->get('pool'))->stats();
            };
            $service = new Cycle(function (Cycle $service) use ($map, $fetch) {
                $map->set('pool', $service->pool);
                new Cycle($fetch);
            });
            $service->pool = new Pool(fn () => $service);
            $service->pool->stats();
            unset($service);
            gc_collect_cycles();
            gc_collect_cycles();
            try {
                $pool->acquire();
            } catch (OxPHP\Shared\TypeException $exception) {
                echo $exception->getMessage();
            }
            PHP)->output();
        self::assertStringContainsString('$factory works only in', $output);
    }

    public function testDestroysItsObjectsAtTheEndOfAScript(): void
    {
        $output = self::child(<<<'PHP'
            $pool = Registry::pool('p', fn () => new Pool(fn () => new stdClass(), fn () => print('destroyed ')));
            $held = $alias = $pool->acquire();
            $pool->acquire();
            PHP)->output();
        self::assertSame('destroyed destroyed ', $output);
    }
}
