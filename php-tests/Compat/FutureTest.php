<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CancelledException;
use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\Future\UnhandledFutureError;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\DriverFactory;
use Revolt\EventLoop\FiberLocal;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;

final class FutureTest extends TestCase
{
    public function testUnhandledFutureDyingInAnAssignmentLeavesItsResultAlone(): void
    {
        EventLoop::setErrorHandler($this->noting('reported'));
        $holder = new class {
            public mixed $future = null;
        };
        $holder->future = Future::error(new \Exception());
        self::assertSame(7, $holder->future = 7);
        EventLoop::run();
        $this->assertNoted('reported');
    }

    /** @dataProvider waits */
    public function testQueueTurnsThatAWaitTakes(\Closure $wait, int $inFiber, int $inMain): void
    {
        $count = function () use ($wait): int {
            $turns = 0;
            $counting = true;
            EventLoop::queue($turn = function () use (&$turn, &$turns, &$counting): void {
                $turns++;
                $counting && EventLoop::queue($turn);
            });
            $wait();
            $counting = false;
            return $turns;
        };
        self::assertSame([$inFiber, $inMain], [async($count)->await(), $count()]);
    }

    public static function waits(): iterable
    {
        $all = fn (int $count) => fn () => Future\await(array_map(Future::complete(...), array_fill(0, $count, 1)));
        yield 'completed' => [fn () => Future::complete()->await(), 2, 1];
        yield 'async' => [fn () => async(fn () => 1)->await(), 3, 2];
        yield 'map' => [fn () => Future::complete()->map(fn () => 1)->await(), 3, 2];
        yield 'catch' => [fn () => Future::complete()->catch(fn () => 1)->await(), 3, 2];
        yield 'finally' => [fn () => Future::complete()->finally(fn () => 1)->await(), 3, 2];
        yield 'all of 0' => [$all(0), 2, 1];
        yield 'all of 1' => [$all(1), 6, 3];
        yield 'all of 3' => [$all(3), 10, 5];
    }

    public function testDeferredSettlesOnce(): void
    {
        $deferred = new DeferredFuture();
        $future = $deferred->getFuture();
        self::assertSame($future, $deferred->getFuture());
        self::assertSame([false, false], [$deferred->isComplete(), $future->isComplete()]);
        $deferred->complete('value');
        self::assertSame([true, true], [$deferred->isComplete(), $future->isComplete()]);
        self::assertThrows(\Error::class, 'Operation is no longer pending', $deferred->complete(...));
        self::assertThrows(\Error::class, 'no longer pending', fn () => $deferred->error(new \Exception()));
        self::assertSame(['value', 'value'], [$future->await(), $future->await()]);
    }

    public function testAsyncStartsFromTheQueueAndKeepsNoArguments(): void
    {
        $future = async(function (?object $argument): void {
            $this->note('started');
            $argument = null;
            $this->note('dropped');
        }, $this->tracked('destroyed'));
        $this->note('returned');
        $future->await();
        $this->assertNoted('returned', 'started', 'destroyed', 'dropped');
    }

    public function testMapCatchAndFinallyRouteValuesAndErrorsAndMayWait(): void
    {
        $slowly = fn (\Closure $step) => fn (mixed ...$arguments) => async($step, ...$arguments)->await();
        $result = Future::complete(1)
            ->catch($this->noting('skipped'))
            ->map($slowly(fn (int $value) => throw new \Exception("got $value")))
            ->map($this->noting('skipped'))
            ->finally($slowly(fn (mixed ...$arguments) => $this->note($arguments)))
            ->catch($slowly(fn (\Exception $error) => $error->getMessage()))
            ->finally(fn () => 'ignored');
        self::assertSame('got 1', $result->await());
        $this->assertNoted([]);
        $replaced = Future::error(new \Exception('old'))->finally(fn () => throw new \Error('new'));
        self::assertNull(self::assertThrows(\Error::class, 'new', $replaced->await(...))->getPrevious());
    }

    public function testCompletingWithAFutureIsAnError(): void
    {
        $inner = Future::complete();
        $deferred = new DeferredFuture();
        $attempts = [
            fn () => Future::complete($inner),
            fn () => $deferred->complete($inner),
            async(fn () => $inner)->await(...),
            $inner->map(fn () => $inner)->await(...),
            Future::error(new \Exception())->catch(fn () => $inner)->await(...),
        ];
        foreach ($attempts as $attempt) {
            self::assertThrows(\Error::class, 'Cannot complete with an instance of Amp\Future', $attempt);
        }
        self::assertFalse($deferred->isComplete());
    }

    public function testUnhandledErrorIsQueuedWhenTheLastOwnerDies(): void
    {
        EventLoop::setErrorHandler(fn (UnhandledFutureError $error) => $this->note($error->getPrevious()));
        $deferred = new DeferredFuture();
        $future = $deferred->getFuture();
        $deferred->error($cause = new \Exception());
        unset($deferred);
        EventLoop::run();
        EventLoop::queue($this->noting('before'));
        unset($future);
        EventLoop::queue($this->noting('after'));
        EventLoop::run();
        $this->assertNoted('before', $cause, 'after');
    }

    public function testIgnoringOrAnySubscriptionHandlesAnError(): void
    {
        EventLoop::setErrorHandler($this->note(...));
        $future = Future::error(new \Exception());
        self::assertSame($future, $future->ignore());
        $deferred = new DeferredFuture();
        $dropped = (new DeferredCancellation())->getCancellation();
        self::assertThrows(CancelledException::class, '', fn () => $deferred->getFuture()->await($dropped));
        $deferred->error(new \Exception());
        unset($future, $deferred);
        EventLoop::run();
        $this->assertNoted();
    }

    public function testDroppedDeferredLeavesItsFuturePending(): void
    {
        $future = (new DeferredFuture())->getFuture();
        EventLoop::run();
        self::assertFalse($future->isComplete());
    }

    public function testCancelledTokenSparesACompletedFutureButNotACombinator(): void
    {
        $cancelled = (new DeferredCancellation())->getCancellation();
        self::assertSame(1, Future::complete(1)->await($cancelled));
        self::assertThrows(CancelledException::class, '', fn () => Future\await([Future::complete(1)], $cancelled));
    }

    /** @dataProvider owners */
    public function testCycleThroughAnOwnerIsCollected(\Closure $own): void
    {
        $object = $this->tracked('collected');
        $object->held = $own($object);
        gc_collect_cycles();
        $this->assertNoted();
        unset($object);
        gc_collect_cycles();
        $this->assertNoted('collected');
    }

    public static function owners(): iterable
    {
        yield 'value' => [Future::complete(...)];
        yield 'callback' => [fn (object $held) => [$d = new DeferredFuture(), $d->getFuture()->map(fn () => $held)]];
        yield 'iterator' => [fn (object $object) => Future::iterate([Future::complete($object)])];
        yield 'initializer' => [fn (object $object) => new FiberLocal(fn () => $object)];
        yield 'subscriber' => [fn (object $held) => [$c = new CompositeCancellation(), $c->subscribe(fn () => $held)]];
        yield 'driver' => [function (object $object): Driver {
            $driver = (new DriverFactory())->create();
            $driver->queue(fn () => $object, $object);
            $driver->delay(1, fn () => $object);
            $driver->setErrorHandler(fn () => $object);
            return $driver;
        }];
    }

    public function testDebugModeNamesWhereAnUnhandledFutureWasMade(): void
    {
        $program = Php::code('
            Revolt\EventLoop::setErrorHandler(fn ($error) => print $error->getMessage());
            Amp\async(fn () => throw new Exception());
            Revolt\EventLoop::run();')->env(['AMP_DEBUG' => 'true']);
        $tracked = $program->ini(['zend.assertions' => 1])->output();
        self::assertMatchesRegularExpression('/has been created at .*script.php:3 Amp.async\(\)/s', $tracked);
        self::assertStringEndsWith('to track its origin.', $program->ini(['zend.assertions' => -1])->output());
    }
}
