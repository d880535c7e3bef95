<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\CancelledException;
use Async\CircuitBreaker;
use Async\CircuitBreakerState as State;
use Async\Pool;
use Async\ServiceUnavailableException;
use Async\TimeoutException;
use Voltaic\ConsecutiveFailures;

use function Amp\delay;

final class BreakerTest extends PoolTestCase
{
    private bool $up = true;

    /** Its factory and checks work while $this->up is set. */
    private function service(mixed ...$arguments): Pool
    {
        return new Pool(...$arguments + [
            'factory' => fn () => $this->up ? new \stdClass() : throw new \RuntimeException('refused'),
            'beforeRelease' => fn () => $this->up,
        ]);
    }

    private static function assertUnavailable(\Closure $action): void
    {
        self::assertThrows(ServiceUnavailableException::class, 'unavailable (circuit breaker is open)', $action);
    }

    public function testStrategyHearsEveryFailureAndOnlyReleasesAsSuccess(): void
    {
        $pool = $this->service(beforeAcquire: fn () => throw new \RuntimeException('stale'), max: 1);
        $pool->setCircuitBreakerStrategy(new RecordingStrategy(function (string $event, mixed $source) use ($pool) {
            $this->note($source === $pool ? $event : 'wrong source');
            throw new \LogicException('swallowed');
        }));
        $resource = $pool->acquire();
        self::assertThrows(TimeoutException::class, '', fn () => $pool->acquire(1));
        $this->assertNoted();
        $pool->release($resource);
        $resource = $pool->acquire();
        $this->up = false;
        $pool->release($resource);
        self::assertThrows(\RuntimeException::class, 'refused', $pool->acquire(...));
        $this->assertNoted('success', 'stale', 'Resource validation failed', 'refused');

        $pool->setCircuitBreakerStrategy(null);
        self::assertThrows(\RuntimeException::class, 'refused', $pool->acquire(...));
        $this->assertNoted();
        self::assertSame(State::ACTIVE, $pool->getState());
    }

    public function testCancelledCallbackIsAFailureOnlyIfItTimedOut(): void
    {
        foreach ([[null, State::ACTIVE], [new \Amp\TimeoutException(), State::INACTIVE]] as [$cause, $state]) {
            $pool = new Pool(fn () => throw new CancelledException($cause));
            $pool->setCircuitBreakerStrategy(new ConsecutiveFailures(1, 3600));
            self::assertThrows(CancelledException::class, '', $pool->acquire(...));
            self::assertSame($state, $pool->getState());
        }
    }

    public function testStrategyLetsCancellationThrough(): void
    {
        $pool = $this->service();
        $pool->setCircuitBreakerStrategy(new RecordingStrategy(fn () => throw new CancelledException()));
        self::assertThrows(CancelledException::class, '', fn () => $pool->release($pool->acquire()));
        self::assertCounts($pool, idle: 1, active: 0);
        $pool->deactivate();
        self::assertThrows(CancelledException::class, '', $pool->tryAcquire(...));
    }

    public function testDeactivateFailsTheWaiters(): void
    {
        $pool = $this->service(max: 1);
        $resource = $pool->acquire();
        [$reserved, $queued] = [self::start($pool->acquire(...)), self::start($pool->acquire(...))];
        $pool->release($resource);
        $pool->deactivate();
        self::assertUnavailable($reserved->await(...));
        self::assertUnavailable($queued->await(...));
        self::assertUnavailable($pool->acquire(...));
        self::assertNull($pool->tryAcquire());
        $pool->activate();
        self::assertSame($resource, $pool->tryAcquire());
    }

    public function testOneProbeAtATime(): void
    {
        $pool = $this->service();
        $pool->setCircuitBreakerStrategy(new RecordingStrategy(fn () => true));
        $earlier = $pool->acquire();
        $pool->deactivate();
        $probe = $pool->acquire();
        self::assertSame(State::RECOVERING, $pool->getState());
        $pool->release($earlier);
        self::assertUnavailable($pool->acquire(...));
        $pool->deactivate();
        self::assertNull($pool->tryAcquire());

        $this->up = false;
        $pool->release($probe);
        self::assertSame(State::INACTIVE, $pool->getState());
        $pool->with(fn () => self::assertUnavailable($pool->acquire(...)));
        self::assertSame(State::INACTIVE, $pool->getState());
        self::assertThrows(\RuntimeException::class, 'refused', $pool->acquire(...));
        self::assertSame(State::INACTIVE, $pool->getState());
    }

    public function testProbeThatLeavesMakesWayForAnother(): void
    {
        $pool = $this->service(max: 1);
        $earlier = $pool->acquire();
        $pool->recover();
        self::assertThrows(TimeoutException::class, '', fn () => $pool->acquire(1));
        $pool->release($earlier);
        unset($earlier);
        self::assertNotNull($pool->tryAcquire()); // And dropped.
        self::assertNotNull($pool->tryAcquire());
        self::assertSame(State::RECOVERING, $pool->getState());
    }

    public function testConsecutiveFailures(): void
    {
        $pool = $this->service();
        $pool->setCircuitBreakerStrategy($strategy = new ConsecutiveFailures(threshold: 2, cooldown: 0.02));
        [$first, $late] = [$pool->acquire(), $pool->acquire()];
        $fail = fn () => $strategy->reportFailure($pool, new \Exception());
        [$fail(), $pool->release($first), $fail()];
        self::assertSame(State::ACTIVE, $pool->getState());
        $opened = hrtime(true);
        $fail();
        $pool->release($late);
        self::assertSame(State::INACTIVE, $pool->getState());

        self::until($strategy->shouldRecover(...));
        self::assertGreaterThanOrEqual(20e6, hrtime(true) - $opened);
        $this->up = false;
        $opened = hrtime(true);
        $pool->release($pool->acquire());
        self::until($strategy->shouldRecover(...));
        self::assertGreaterThanOrEqual(20e6, hrtime(true) - $opened);

        $this->up = true;
        $pool->release($pool->acquire());
        self::assertSame(State::ACTIVE, $pool->getState());
        $pool->deactivate();
        delay(0.025);
        self::assertUnavailable($pool->acquire(...));
    }

    public function testOneProbeGetsPastEveryStaleResource(): void
    {
        $pool = $this->service(beforeAcquire: fn () => false, min: 5);
        $pool->setCircuitBreakerStrategy(new ConsecutiveFailures(1, 0));
        self::assertUnavailable($pool->acquire(...));
        $pool->release($pool->acquire());
        self::assertSame([State::ACTIVE, 1], [$pool->getState(), count($pool)]);
    }

    public function testConsecutiveFailuresDrivesAnyBreaker(): void
    {
        $breaker = $this->createMock(CircuitBreaker::class);
        $breaker->method('getState')->willReturn(State::ACTIVE, State::INACTIVE, State::RECOVERING);
        $breaker->method('deactivate')->willReturnCallback($this->noting('deactivated'));
        $breaker->method('activate')->willReturnCallback($this->noting('activated'));
        $strategy = new ConsecutiveFailures(1, INF);
        $strategy->reportFailure($breaker, new \Exception());
        self::assertFalse($strategy->shouldRecover());
        [$strategy->reportSuccess($breaker), $strategy->reportSuccess($breaker)];
        $this->assertNoted('deactivated', 'activated');

        self::assertThrows(\TypeError::class, 'Async\CircuitBreaker', fn () => $strategy->reportSuccess(1));
        self::assertThrows(\ValueError::class, '($threshold) must be >= 1', fn () => new ConsecutiveFailures(0, 1));
        self::assertThrows(\ValueError::class, '($cooldown) must be >= 0', fn () => new ConsecutiveFailures(1, NAN));
    }
}
