<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\CancelledException;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Async\Pool;
use Async\PoolException;
use Async\TimeoutException;
use Revolt\EventLoop;
use Voltaic\Tests\Support\ForeignCancellation;
use Voltaic\Tests\Support\Php;

use function Amp\async;
use function Amp\delay;

class LendingTest extends PoolTestCase
{
    public function testInvalidSizes(): void
    {
        $refuses = fn (string $message, mixed ...$arguments)
            => self::assertThrows(\ValueError::class, $message, fn () => $this->numbers(...$arguments));
        $refuses('#6 ($min) must be >= 0', min: -1, max: 0);
        $refuses('#7 ($max) must be >= 1', min: 1, max: 0);
        $refuses('#6 ($min) must be <= max', min: 11, healthcheckInterval: -1);
        $refuses('#8 ($healthcheckInterval) must be >= 0', healthcheckInterval: -1);
        $refuses('#6 ($min) must be <= max', min: 1 << 32);
    }

    public function testSizesAreNotCutShort(): void
    {
        $pool = $this->numbers(max: (1 << 32) + 1, healthcheckInterval: PHP_INT_MAX);
        self::assertSame([1, 2], [$pool->tryAcquire(), $pool->acquire(PHP_INT_MAX)]);
    }

    public function testMisuseOfTheObject(): void
    {
        $pool = $this->numbers(min: 1);
        self::assertThrows(\Error::class, 'constructor twice', fn () => $pool->__construct(time(...)));
        self::assertThrows(\Error::class, 'uncloneable', fn () => clone $pool);
        self::assertThrows(\Exception::class, 'not allowed', fn () => serialize($pool));
        self::assertThrows(\Exception::class, 'not allowed', fn () => unserialize('O:10:"Async\Pool":0:{}'));
        $blank = (new \ReflectionClass(Pool::class))->newInstanceWithoutConstructor(...);
        self::assertThrows(\ReflectionException::class, 'cannot be instantiated', $blank);
        self::assertSame(1, $pool->acquire());
    }

    public function testAnyCallableServes(): void
    {
        $magic = new class {
            public function __call(string $name, array $arguments): string
            {
                return $name . implode($arguments);
            }
        };
        $pool = new Pool([$magic, 'made'], [$this, 'note'], beforeAcquire: 'is_string', min: 1);
        self::assertSame(['MADE', 'usedmade'], [$pool->with('strtoupper'), $pool->with([$magic, 'used'])]);
        self::assertThrows(\TypeError::class, '#1 ($body) must be a valid callback', fn () => $pool->with('missing'));
        self::assertThrows(\TypeError::class, '#2 ($destructor) must be a valid', fn () => new Pool('time', 'missing'));
        $pool->close();
        $this->assertNoted('made');
    }

    public function testIdleResourcesGoOutOldestFirst(): void
    {
        $pool = $this->numbers(min: 2, max: 3);
        self::assertCounts($pool, idle: 2, active: 0);
        self::assertSame([1, 2, 3], [$pool->acquire(), $pool->tryAcquire(), $pool->acquire()]);
        self::assertNull($pool->tryAcquire());
        array_map($pool->release(...), [3, 1]);
        self::assertCounts($pool, idle: 2, active: 1);
        self::assertSame([3, 1], [$pool->acquire(), $pool->acquire()]);
    }

    public function testFreedSlotIsReservedForTheOldestWaiter(): void
    {
        $pool = $this->numbers(max: 2);
        [$pool->acquire(), $pool->acquire()];
        $waiter = self::start($pool->acquire(...));
        $pool->release(1);
        self::assertCounts($pool, idle: 1, active: 1);
        self::assertNull($pool->tryAcquire());
        $pool->release(2);
        self::assertEqualsCanonicalizing([1, 2], [$pool->tryAcquire(), $waiter->await()]);
    }

    public function testReleaserQueuesBehindTheWaiters(): void
    {
        $pool = $this->numbers(max: 1);
        $pool->acquire();
        $use = fn (string $name) => $pool->with($this->noting($name));
        [self::start($use, 'first'), self::start($use, 'second')];
        $pool->release(1);
        $use('main');
        $this->assertNoted('first', 'second', 'main');
    }

    public function testTimeout(): void
    {
        $pool = $this->numbers(max: 1, healthcheck: fn () => true, healthcheckInterval: 1);
        $pool->acquire();
        $start = hrtime(true);
        self::assertThrows(TimeoutException::class, 'cancelled by timeout', fn () => $pool->acquire(timeout: 20));
        self::assertGreaterThanOrEqual(20e6, hrtime(true) - $start);
        $patient = self::start($pool->acquire(...), -1);
        $pool->release(1);
        self::assertSame(1, $patient->await());
    }

    public function testOnlyQueueingIsTimed(): void
    {
        $pool = new Pool(fn () => delay(0.01) ?? 'slow');
        self::assertSame('slow', $pool->acquire(timeout: 1));
    }

    /** @dataProvider cancellations */
    public function testCancelledWaiterLosesNothing(\Closure $create): void
    {
        [$source, $token] = $create();
        $pool = $this->numbers(max: 1);
        $pool->acquire();
        $cancelled = self::start(fn () => $pool->acquire(cancellation: $token));
        $next = self::start($pool->acquire(...));
        $source->cancel();
        self::assertThrows(CancelledException::class, '', $cancelled->await(...));
        $pool->release(1);
        $pool->release($next->await());
        self::assertThrows(CancelledException::class, '', fn () => $pool->with($this->noting('ran'), 0, $token));
        self::assertCounts($pool, idle: 1, active: 0);
    }

    public static function cancellations(): iterable
    {
        yield "Amp's" => [fn () => [$source = new DeferredCancellation(), $source->getCancellation()]];
        yield "a user's" => [fn () => [$token = new ForeignCancellation(), $token]];
    }

    public function testDoubleAndForeignReleasesAreRefused(): void
    {
        $pool = new Pool(fn () => new \stdClass());
        $pool->release($resource = $pool->acquire());
        self::assertThrows(PoolException::class, 'released already', fn () => $pool->release($resource));
        self::assertThrows(PoolException::class, 'not from this pool', fn () => $pool->release(new \stdClass()));
        self::assertThrows(PoolException::class, 'not from', fn () => $pool->release(spl_object_id($resource)));
        self::assertThrows(PoolException::class, 'lent by with()', fn () => $pool->with($pool->release(...)));
        self::assertCounts($pool, idle: 1, active: 0);
    }

    /** @dataProvider values */
    public function testEqualValuesAreCounted(mixed $value, mixed $lookalike): void
    {
        $pool = new Pool(fn () => $value, fn () => $this->note('destroyed'), max: 2);
        [$first, $second] = [$pool->acquire(), $pool->acquire()];
        self::assertThrows(PoolException::class, 'not on loan', fn () => $pool->release($lookalike));
        $pool->release($first);
        $pool->close();
        $pool->release($second);
        self::assertThrows(PoolException::class, 'not on loan', fn () => $pool->release($value));
        self::assertCounts($pool, idle: 0, active: 0);
        $this->assertNoted('destroyed', 'destroyed');
    }

    public static function values(): array
    {
        return [
            [null, false], [false, 0], [1, '1'], [1.0, 1], [NAN, INF], ['a', 'b'], [[[1]], [[2]]],
            [new \stdClass(), new \stdClass()], [STDIN, STDOUT],
        ];
    }

    public function testArrayMayBeRebuiltButNotChanged(): void
    {
        $pool = new Pool(fn () => [new \stdClass(), 'name']);
        [$object, $name] = $pool->acquire();
        self::assertThrows(PoolException::class, 'has been changed', fn () => $pool->release([$object, 'other']));
        $pool->release([$object, $name]);
        self::assertCounts($pool, idle: 1, active: 0);
    }

    public function testTryAcquireNeverLendsNull(): void
    {
        $pool = new Pool(fn () => null);
        self::assertThrows(PoolException::class, 'factory returned null', $pool->tryAcquire(...));
        self::assertCounts($pool, idle: 1, active: 0);
    }

    public function testWithAlwaysTakesTheResourceBack(): void
    {
        $pool = $this->numbers(beforeRelease: $this->note(...));
        self::assertSame(10, $pool->with(fn (int $number) => delay(0) ?? $number * 10));
        $fail = fn () => throw new \LogicException('body');
        self::assertThrows(\LogicException::class, 'body', fn () => $pool->with($fail));
        $this->assertNoted(1, 1);
        self::assertCounts($pool, idle: 1, active: 0);
    }

    public function testFactoryFailureFreesTheSlotForTheNextWaiter(): void
    {
        $gates = [$failing = new DeferredFuture(), $working = new DeferredFuture()];
        $pool = new Pool(function () use (&$gates) {
            return array_shift($gates)->getFuture()->await();
        }, max: 1);
        [$first, $second] = [self::start($pool->acquire(...)), self::start($pool->acquire(...))];
        self::assertCount(1, $gates);
        $failing->error(new \RuntimeException('refused'));
        $working->complete('made');
        self::assertThrows(\RuntimeException::class, 'refused', $first->await(...));
        self::assertSame('made', $second->await());
    }

    public function testConstructorDestroysWhatItBuiltIfTheFactoryFails(): void
    {
        $left = [1, 2];
        $factory = function () use (&$left) {
            return array_shift($left) ?? throw new \RuntimeException('dry');
        };
        self::assertThrows(\RuntimeException::class, 'dry', fn () => $this->numbers(factory: $factory, min: 3));
        $this->assertNoted('destroyed 1', 'destroyed 2');
    }

    public function testChecksRejectOnlyOnFalseOrAnException(): void
    {
        $check = fn (int $number) => [1 => false, 3 => null, 4 => 0][$number] ?? ($number === 2 ? 1 % 0 : null);
        $pool = $this->numbers(beforeAcquire: $check, min: 4);
        self::assertSame([3, 4], [$pool->acquire(), $pool->acquire()]);
        $this->assertNoted('destroyed 1', 'destroyed 2');

        $pool = $this->numbers(beforeAcquire: fn () => false, beforeRelease: $check);
        array_map($pool->release(...), array_map(fn () => $pool->acquire(), range(1, 4)));
        $this->assertNoted('destroyed 1', 'destroyed 2');
        self::assertCounts($pool, idle: 2, active: 0);
    }

    public function testChecksLetCancellationThrough(): void
    {
        $cancel = fn () => throw new CancelledException();
        $pool = $this->numbers(beforeAcquire: $cancel, beforeRelease: $cancel, min: 1);
        self::assertThrows(CancelledException::class, '', $pool->acquire(...));
        self::assertThrows(CancelledException::class, '', fn () => $pool->release($pool->acquire()));
        $this->assertNoted('destroyed 1', 'destroyed 2');
        self::assertCounts($pool, idle: 0, active: 0);
    }

    public function testDestructorExceptionsEscape(): void
    {
        $no = fn () => false;
        $fail = fn (int $number) => throw new \RuntimeException("$number");
        $pool = $this->numbers(destructor: $fail, beforeAcquire: $no, beforeRelease: $no, min: 2);
        self::assertThrows(\RuntimeException::class, '1', $pool->acquire(...));
        self::assertThrows(\RuntimeException::class, '2', $pool->tryAcquire(...));
        self::assertThrows(\RuntimeException::class, '3', fn () => $pool->release($pool->acquire()));
        self::assertCounts($pool, idle: 0, active: 0);

        $pool = $this->numbers(destructor: $fail, min: 2);
        $last = self::assertThrows(\RuntimeException::class, '2', $pool->close(...));
        self::assertSame('1', $last->getPrevious()->getMessage());
    }

    public function testCloseFailsWaitersNewestFirstAndLater(): void
    {
        $pool = $this->numbers(max: 2);
        [$pool->acquire(), $pool->acquire()];
        $wait = function (string $name) use ($pool): void {
            self::assertThrows(PoolException::class, 'Pool is closed', $pool->acquire(...));
            $this->note($name);
        };
        $waiters = [self::start($wait, 'reserved'), self::start($wait, 'older'), self::start($wait, 'newer')];
        $pool->release(1);
        $pool->close();
        $pool->close();
        $this->assertNoted('destroyed 1');
        Future\await($waiters);
        $pool->release(2);
        $this->assertNoted('reserved', 'newer', 'older', 'destroyed 2');
        self::assertSame([true, null, 0], [$pool->isClosed(), $pool->tryAcquire(), count($pool)]);
    }

    public function testSuspendedCallbacksDeliverNothingAfterClose(): void
    {
        $gate = new DeferredFuture();
        $pass = fn () => $gate->getFuture()->await();
        foreach ([$this->numbers(factory: $pass), $this->numbers(beforeAcquire: $pass, min: 1)] as $pool) {
            $borrowers[] = self::start($pool->acquire(...));
            $pool->close();
        }
        $gate->complete(7);
        foreach ($borrowers as $borrower) {
            self::assertThrows(PoolException::class, 'Pool is closed', $borrower->await(...));
        }
        $this->assertNoted('destroyed 7', 'destroyed 1');
    }

    public function testDroppedObjectGivesItsSlotToAWaiter(): void
    {
        $pool = new Pool(fn () => $this->tracked('freed'), max: 1);
        $resource = $pool->acquire();
        $waiter = self::start($pool->acquire(...));
        unset($resource);
        $this->assertNoted('freed');

        $resource = $waiter->await();
        $resource->held = $resource;
        $waiter = self::start($pool->acquire(...));
        unset($resource);
        EventLoop::run(); // Its last act is to collect cycles.
        $this->assertNoted('freed');
        self::assertTrue($waiter->isComplete());
        self::assertCounts($pool, idle: 0, active: 1);
    }

    public function testObjectDroppedByAnExceptionGivesUpItsSlot(): void
    {
        $pool = new Pool(fn () => new \stdClass(), max: 1);
        $careless = async(function () use ($pool): void {
            $resource = $pool->acquire();
            delay(0);
            throw new \LogicException('no finally');
        });
        $waiter = async($pool->acquire(...));
        self::assertThrows(\LogicException::class, 'no finally', $careless->await(...));
        self::assertInstanceOf(\stdClass::class, $waiter->await());
    }

    public function testDroppedStreamIsReclaimedWhenThePoolIsFull(): void
    {
        $pool = new Pool(fn () => fopen('php://memory', 'r'), fn ($stream) => $this->note(fclose($stream)), max: 2);
        $kept = $pool->acquire();
        $pool->acquire();
        self::assertIsResource($replacement = $pool->tryAcquire());
        self::assertNull($pool->tryAcquire());
        $this->assertNoted(true);
        self::assertTrue(is_resource($kept) && is_resource($replacement));
    }

    /** With one hash for all, or a walk over every path in the settings, the child would be timed out. */
    public function testResourcesMayDifferOnlyDeepInside(): void
    {
        $php = Php::code(<<<'PHP'
            for ($i = 0, $settings = [1]; $i < 40; $i++) {
                $settings = [$settings, $settings];
            }
            $pool = new Async\Pool(function () use (&$made, $settings) {
                return ['link' => ['id' => [++$made], 'settings' => $made === 1 ? $settings : null]];
            }, max: 60_000);
            $resources = array_map(fn () => $pool->acquire(), range(1, 60_000));
            array_map($pool->release(...), $resources);
            echo $pool->idleCount();
            PHP);
        self::assertSame('60000', $php->output());
    }
}
