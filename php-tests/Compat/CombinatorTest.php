<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CompositeException;
use Amp\CompositeLengthException;
use Amp\Future;
use Revolt\EventLoop;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

final class CombinatorTest extends TestCase
{
    public function testStrayResumeIsAnErrorAndNoPartialResult(): void
    {
        $suspension = \Revolt\EventLoop::getSuspension();
        \Revolt\EventLoop::defer(static fn () => $suspension->resume(1));
        $never = (new \Amp\DeferredFuture())->getFuture();
        self::assertThrows(\TypeError::class, 'int', static fn () => \Amp\Future\await([$never]));
    }

    /** @dataProvider containers */
    public function testResultsKeepTheirKeysInOrderOfCompletion(\Closure $wrap): void
    {
        $error = new \Exception('boom');
        $good = fn () => ['slow' => async(fn () => delay(0) ?? 1), 7 => async(fn () => 2)];
        $mixed = fn () => $wrap(['bad' => Future::error($error)] + $good());
        self::assertSame([7 => 2, 'slow' => 1], Future\await($wrap($good())));
        self::assertSame(2, Future\awaitFirst($wrap($good())));
        self::assertSame([['bad' => $error], [7 => 2, 'slow' => 1]], Future\awaitAll($mixed()));
        self::assertSame(2, Future\awaitAny($mixed()));
        self::assertSame([7 => 2, 'slow' => 1], Future\awaitAnyN(2, $mixed()));
        self::assertThrows(\Exception::class, 'boom', fn () => Future\await($mixed()));
        self::assertThrows(\Exception::class, 'boom', fn () => Future\awaitFirst($mixed()));
        $composite = self::assertThrows(CompositeException::class, 'boom', fn () => Future\awaitAnyN(3, $mixed()));
        self::assertSame(['bad' => $error], $composite->getReasons());
        $futures = $good();
        self::assertSame(array_reverse($futures, true), iterator_to_array(Future::iterate($wrap($futures))));
    }

    /** @dataProvider containers */
    public function testEmptyShortAndWrongInput(\Closure $wrap): void
    {
        self::assertSame([[], [[], []]], [Future\await($wrap([])), Future\awaitAll($wrap([]))]);
        self::assertThrows(CompositeLengthException::class, 'is empty', fn () => Future\awaitFirst($wrap([])));
        self::assertThrows(CompositeLengthException::class, 'count of 1', fn () => Future\awaitAny($wrap([])));
        self::assertThrows(\ValueError::class, 'greater than 0, got 0', fn () => Future\awaitAnyN(0, $wrap([])));
        self::assertThrows(\TypeError::class, 'instances of Amp\Future', fn () => Future\await($wrap([1])));
    }

    public static function containers(): iterable
    {
        yield 'array' => [fn (array $futures) => $futures];
        yield 'references' => [function (array $futures): array {
            $references = [];
            foreach (array_keys($futures) as $key) {
                $references[$key] = &$futures[$key];
            }
            return $references;
        }];
        yield 'generator' => [fn (array $futures) => yield from $futures];
        yield 'aggregate' => [fn (array $futures) => new \ArrayObject($futures)];
    }

    public function testObjectStorageAndOddKeys(): void
    {
        $storage = new \SplObjectStorage();
        $storage[Future::complete('stored')] = null;
        self::assertSame([[], ['stored']], Future\awaitAll($storage));
        self::assertSame([1 => 'x'], Future\await((fn () => yield '1' => Future::complete('x'))()));
        $floatKey = (fn () => yield 1.5 => Future::complete())();
        self::assertThrows(\TypeError::class, 'string|int, float given', fn () => Future\await($floatKey));
    }

    public function testIterateIsLazyAndReadsAnIterableInItsOwnMicrotask(): void
    {
        $iterator = Future::iterate((function (): \Generator {
            $this->note(\Fiber::getCurrent() !== null);
            delay(0);
            yield Future::complete();
        })());
        self::assertInstanceOf(\Iterator::class, $iterator);
        Future::iterate(['not looked at']);
        EventLoop::run();
        $this->assertNoted();
        self::assertCount(1, iterator_to_array($iterator));
        $this->assertNoted(true);
    }

    public function testFailureOfAnIterableSurfacesAfterItsPendingFutures(): void
    {
        $futures = (function (): \Generator {
            yield 'pending' => async(delay(...), 0);
            throw new \LogicException('broken');
        })();
        self::assertThrows(\LogicException::class, 'broken', function () use ($futures): void {
            foreach (Future::iterate($futures) as $key => $future) {
                $this->note($key);
            }
        });
        $this->assertNoted('pending');
    }

    public function testLeavingEarlyCancelsNothingAndHandlesTheRest(): void
    {
        $loser = async(function (): void {
            delay(0);
            $this->note('kept running');
            throw new \Exception();
        });
        self::assertSame(1, Future\awaitFirst([$loser, Future::complete(1)]));
        unset($loser);
        EventLoop::run();
        $this->assertNoted('kept running');
    }

    public function testIteratorRefusesASecondConsumer(): void
    {
        $iterator = Future::iterate([async(delay(...), 0)]);
        [$errors, $values] = Future\awaitAll([async($iterator->valid(...)), async($iterator->next(...))]);
        self::assertSame([[1], [true]], [array_keys($errors), $values]);
        self::assertInstanceOf(\Error::class, $errors[1]);
    }
}
