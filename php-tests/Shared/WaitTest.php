<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Amp\Cancellation;
use Amp\CancelledException;
use Amp\DeferredCancellation;
use OxPHP\Shared\Channel;
use OxPHP\Shared\Counter;
use OxPHP\Shared\Mutex;
use OxPHP\Shared\Once;
use OxPHP\Shared\Pool;
use OxPHP\Shared\Registry;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

/** Cancellations, and waiting on several channels. */
final class WaitTest extends SharedTestCase
{
    public function testEveryWaitCanBeCancelledAndLeavesItsQueue(): void
    {
        [$empty, $full, $mutex, $once] = [new Channel(1), new Channel(1), new Mutex(), new Once()];
        $pool = new Pool(fn () => new \stdClass(), maxSize: 1);
        $full->send(0);
        $end = new Channel(1);
        $holder = async(fn () => $mutex->withLock(fn () => $once->getOrInit(fn () => $pool->with(
            fn () => Registry::counter('held', fn () => new Counter($end->recv()->value())),
        ))));
        $never = fn () => self::fail('It ran');
        $waits = [
            fn (Cancellation $c) => $empty->recv($c),
            fn (Cancellation $c) => $empty->recvTimeout(60_000, $c),
            fn (Cancellation $c) => $empty->recvMany(2, 60_000, $c),
            fn (Cancellation $c) => Channel::select([$empty], $c),
            fn (Cancellation $c) => Channel::selectTimeout([$empty, $empty], 60_000, $c),
            fn (Cancellation $c) => $full->send([1], $c),
            fn (Cancellation $c) => $full->sendTimeout(1, 60_000, $c),
            fn (Cancellation $c) => $full->sendMany([1], 60_000, $c),
            fn (Cancellation $c) => $mutex->withLock($never, $c),
            fn (Cancellation $c) => $mutex->withLockTimeout($never, 60_000, $c),
            fn (Cancellation $c) => $once->getOrInit($never, $c),
            fn (Cancellation $c) => $pool->acquire($c),
            fn (Cancellation $c) => $pool->acquireTimeout(60_000, $c),
            fn (Cancellation $c) => $pool->with($never, $c),
            fn (Cancellation $c) => $pool->withTimeout($never, 60_000, cancellation: $c),
            fn (Cancellation $c) => Registry::counter('held', $never, $c),
        ];
        foreach ($waits as $wait) {
            $source = new DeferredCancellation();
            $waiting = async($wait, $source->getCancellation());
            delay(0);
            self::assertFalse($waiting->isComplete());
            $source->cancel();
            self::assertThrows(CancelledException::class, 'cancelled', $waiting->await(...));
        }
        $end->send(7);
        self::assertSame(7, $holder->await()->get());
        Registry::remove('held');
        delay(0); // The loop lets go of the holder's result.

        $empty->send(1);
        foreach ($waits as $wait) {
            self::assertThrows(CancelledException::class, 'cancelled', fn () => $wait($source->getCancellation()));
        }
        self::assertSame([1, 0], [$empty->tryRecv()->value(), $full->tryRecv()->value()]);
        self::assertTrue($full->trySend(1)->isOk() && $pool->tryAcquire() && $mutex->tryWithLock(fn () => true));
    }

    public function testACancelledBatchLosesNothing(): void
    {
        $channel = new Channel(2);
        $source = new DeferredCancellation();
        $sending = async($channel->sendMany(...), [['a'], ['b'], ['c']], 60_000, $source->getCancellation());
        delay(0);
        $source->cancel();
        self::assertSame(2, $sending->await());

        $source = new DeferredCancellation();
        $receiving = async($channel->recvMany(...), 3, 60_000, $source->getCancellation());
        delay(0);
        $source->cancel();
        self::assertThrows(CancelledException::class, 'cancelled', $receiving->await(...));
        self::assertSame([['a'], ['b']], $channel->recvMany(0, 1));
    }

    public function testSelectTakesFromExactlyOneChannel(): void
    {
        $channels = ['a' => new Channel(1), 7 => new Channel(1)];
        [$key, $result] = Channel::selectTimeout($channels, 1);
        self::assertSame([null, true], [$key, $result->isTimeout()]);

        $first = async(Channel::select(...), $channels);
        $second = async($channels[7]->recv(...));
        delay(0);
        $channels[7]->send('seven');
        $channels['a']->send('letter');
        [$key, $result] = $first->await();
        self::assertSame(['a', 'letter', 'seven'], [$key, $result->value(), $second->await()->value()]);

        async($channels[7]->close(...));
        [$key, $result] = Channel::select($channels);
        self::assertSame([7, true], [$key, $result->isClosed()]);
        self::assertThrows(\ValueError::class, 'must not be empty', fn () => Channel::select([]));
        self::assertThrows(\TypeError::class, 'Counter given', fn () => Channel::select([new Counter()]));
    }

    public function testSelectStarvesNoChannel(): void
    {
        $channels = [new Channel(300), new Channel(300), new Channel(300)];
        await(array_map(fn (Channel $channel) => async($channel->sendMany(...), range(1, 300), 1), $channels));
        for ($i = 0; $i < 300; $i++) {
            Channel::select($channels);
        }
        self::assertLessThan(250, max(array_map(count(...), $channels)));
    }
}
