<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\Interval;
use Amp\NullCancellation;
use Amp\SignalCancellation;
use Amp\TimeoutCancellation;
use Revolt\EventLoop;
use Revolt\EventLoop\InvalidCallbackError;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;

/** Bad input for which the originals have an error. After each, the loop must still work. */
final class BadInputTest extends TestCase
{
    protected function assertPostConditions(): void
    {
        self::assertSame('usable', async(fn () => delay(0) ?? 'usable')->await());
    }

    public function testNegativeTimes(): void
    {
        $rule = 'must be greater than or equal to zero';
        foreach ([-1e-9, -1, -INF] as $time) {
            self::assertThrows(\Error::class, "Delay $rule", fn () => EventLoop::delay($time, fn () => null));
            self::assertThrows(\Error::class, "Delay $rule", fn () => delay($time));
            self::assertThrows(\Error::class, "Interval $rule", fn () => EventLoop::repeat($time, fn () => null));
            self::assertThrows(\Error::class, "Interval $rule", fn () => new Interval($time, fn () => null));
            self::assertThrows(\Error::class, "Delay $rule", fn () => new TimeoutCancellation($time));
        }
        self::assertSame('a', EventLoop::delay(-0.0, fn () => null));
    }

    public function testUnknownIdentifiers(): void
    {
        $live = EventLoop::defer(fn () => null);
        EventLoop::cancel($cancelled = EventLoop::defer(fn () => null));
        $overlong = [str_repeat('z', 14), str_repeat('a', 99)];
        foreach ([$cancelled, '', 'c', 'A', '0', '`', "a\0", ' a', 'é', ...$overlong] as $id) {
            EventLoop::cancel($id);
            self::assertSame([$id, $id], [EventLoop::disable($id), EventLoop::unreference($id)]);
            foreach (['enable', 'reference', 'getType', 'isEnabled', 'isReferenced'] as $method) {
                $error = self::assertThrows(InvalidCallbackError::class, '', fn () => EventLoop::$method($id));
                self::assertSame("Invalid callback identifier $id", $error->getMessage());
                self::assertSame($id, $error->getCallbackId());
            }
        }
        self::assertTrue(EventLoop::isEnabled($live) && EventLoop::isReferenced($live));
    }

    public function testWrongTypes(): void
    {
        $attempts = [
            fn () => EventLoop::queue('strlen'),
            fn () => EventLoop::delay('1', fn () => null),
            fn () => EventLoop::cancel(1),
            fn () => EventLoop::setDriver(new \stdClass()),
            fn () => async('strlen'),
            fn () => Future::error('text'),
            fn () => Future::complete()->await(new DeferredCancellation()),
            fn () => Future\await(1),
            fn () => new CompositeCancellation(new NullCancellation(), null),
            fn () => new Future(new \stdClass()),
            fn () => trapSignal(['1']),
            fn () => new SignalCancellation([null]),
        ];
        foreach ($attempts as $attempt) {
            self::assertThrows(\TypeError::class, 'must be of type', $attempt);
        }
    }

    /** @dataProvider objects */
    public function testCloningAndSerializing(\Closure $create): void
    {
        $object = $create();
        $class = $object::class;
        $error = self::assertThrows(\Error::class, "$class::__clone()", fn () => clone $object);
        self::assertStringStartsWith('Call to protected ', $error->getMessage());
        self::assertThrows(\Error::class, "$class does not support serialization", fn () => serialize($object));
        $serialized = sprintf('O:%d:"%s":0:{}', strlen($class), $class);
        self::assertThrows(\Error::class, '', fn () => unserialize($serialized));
    }

    public static function objects(): iterable
    {
        yield 'Future' => [Future::complete(...)];
        yield 'DeferredFuture' => [fn () => new DeferredFuture()];
        yield 'DeferredCancellation' => [fn () => new DeferredCancellation()];
        yield 'its token' => [fn () => (new DeferredCancellation())->getCancellation()];
        yield 'CompositeCancellation' => [fn () => new CompositeCancellation()];
        yield 'TimeoutCancellation' => [fn () => new TimeoutCancellation(1)];
        yield 'SignalCancellation' => [fn () => new SignalCancellation(SIGUSR1)];
        yield 'NullCancellation' => [fn () => new NullCancellation()];
        yield 'Interval' => [fn () => new Interval(1, fn () => null)];
    }

    public function testDriverCannotBeSerializedNorTheFacadeMade(): void
    {
        self::assertThrows(\Error::class, 'does not support serialization', fn () => serialize(EventLoop::getDriver()));
        self::assertThrows(\Error::class, 'Call to private Revolt\EventLoop::__construct()', fn () => new EventLoop());
    }
}
