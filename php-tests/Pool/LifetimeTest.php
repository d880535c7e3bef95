<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Async\Pool;
use Revolt\EventLoop;
use Voltaic\Tests\Support\OnDestruct;
use Voltaic\Tests\Support\Php;

use function Amp\async;
use function Amp\delay;

final class LifetimeTest extends PoolTestCase
{
    private function slowToDestroy(): Pool
    {
        return $this->numbers(destructor: fn (int $number) => delay(0) ?? $this->note("destroyed $number"), min: 2);
    }

    public function testFreeingClosesAndPreservesAnExceptionInFlight(): void
    {
        self::assertThrows(\LogicException::class, 'in flight', function (): void {
            $pool = $this->slowToDestroy();
            throw new \LogicException('in flight');
        });
        $this->assertNoted('destroyed 1', 'destroyed 2');
    }

    public function testDestructorMaySuspendWhenAnotherObjectClosesThePool(): void
    {
        $pool = $this->slowToDestroy();
        new OnDestruct($pool->close(...));
        self::until(fn () => count($pool) === 0);
        $this->assertNoted('destroyed 1', 'destroyed 2');
    }

    public function testCyclesThroughEverythingItOwnsAreCollected(): void
    {
        $owner = new \stdClass();
        $link = static fn () => (object) ['owner' => $owner];
        $destroy = fn () => delay(0) ?? $this->note($owner::class);
        $owner->pool = new Pool($link, $destroy, $link, $link, $link, min: 2, healthcheckInterval: 60_000);
        $owner->pool->setCircuitBreakerStrategy(new RecordingStrategy($link));
        $owner->borrowed = $owner->pool->acquire();
        $pool = \WeakReference::create($owner->pool);
        unset($owner, $link, $destroy);
        self::until(fn () => gc_collect_cycles() === 0 && $pool->get() === null);
        $this->assertNoted('stdClass');
    }

    public function testAbandonedBodyGivesUpItsSlot(): void
    {
        $pool = $this->numbers(max: 1);
        $fiber = new \Fiber(fn () => $pool->with(fn () => \Fiber::suspend()));
        $fiber->start();
        $waiter = self::start($pool->acquire(...));
        unset($fiber);
        self::assertSame(2, $waiter->await());
        $this->assertNoted('destroyed 1');
    }

    public function testAbandonedPoolIsCollectedWithItsWaiters(): void
    {
        async(function (): void {
            $pool = $this->numbers(max: 1);
            $pool->acquire();
            try {
                $pool->with(fn () => $pool, cancellation: new \Amp\NullCancellation());
            } finally {
                $this->note('unwound');
            }
        })->ignore();
        EventLoop::run();
        $this->assertNoted('unwound');
    }

    /** @dataProvider endings */
    public function testScriptEnd(string $ending, int $exitCode, string $output): void
    {
        $result = Php::code('
            $made = 0;
            $check = fn () => isset($GLOBALS["leave"]) ? exit(3) : true;
            $pool = new Async\Pool(
                fn () => (object) ["id" => ++$GLOBALS["made"]],
                function ($resource) { Amp\delay(0); echo "[$resource->id]"; },
                healthcheck: $check, beforeAcquire: $check, beforeRelease: $check,
                min: 2, max: 2, healthcheckInterval: 1,
            );' . $ending)->ini(['display_errors' => '0'])->run();
        preg_match_all('/\[(\d)]/', $result->stdout, $destroyed);
        sort($destroyed[1]);
        self::assertSame([$exitCode, $output], [$result->exitCode, implode($destroyed[1])], "$result");
    }

    public static function endings(): iterable
    {
        $crowd = '$loans = [$pool->acquire(), $pool->acquire()];
            Amp\async($pool->acquire(...))->ignore(); Amp\delay(0);';
        yield 'plain' => ['', 0, '12'];
        yield 'in a cycle' => ['$self = new stdClass(); $self->all = [$self, $pool];', 0, '12'];
        yield 'exit in beforeAcquire' => ['$leave = 1; $pool->acquire();', 3, '12'];
        yield 'exit in beforeRelease' => ['$a = $pool->acquire(); $leave = 1; $pool->release($a);', 3, '12'];
        yield 'exit as a body throws' => ['$pool->with(fn () => throw new Error($GLOBALS["leave"] = ""));', 3, '12'];
        yield 'exit in the health check' => ['$leave = 1; Amp\delay(10);', 3, '12'];
        $wrap = 'Revolt\EventLoop::setDriver(new Revolt\EventLoop\Driver\TracingDriver(new Voltaic\NativeDriver()));';
        yield "a sweep on a user's driver" => [
            $wrap . '$other = new Async\Pool(time(...), healthcheckInterval: 1); Amp\delay(0.005);', 0, '12',
        ];
        yield 'exit in a body' => ['Amp\async($pool->with(...), fn () => exit(3))->await();', 3, '12'];
        yield 'loans and a waiter' => [$crowd, 0, ''];
        yield 'fatal error' => [$crowd . 'eval("class stdClass {}");', 255, ''];
    }

    public function testChurnLeavesNothingBehind(): void
    {
        $pool = new Pool(static fn () => new \stdClass(), beforeRelease: static fn () => false, max: 1);
        $churn = static function () use ($pool): int {
            for ($i = 0; $i < 2000; ++$i) {
                $pool->release($pool->acquire());
                $pool->acquire();
            }
            return memory_get_usage();
        };
        self::assertEqualsWithDelta($churn(), $churn(), 4096);
    }
}
