<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\CapacityException;
use OxPHP\Shared\Channel;
use OxPHP\Shared\Channel\RecvStatus;
use OxPHP\Shared\Channel\SendStatus;
use OxPHP\Shared\Counter;
use OxPHP\Shared\SharedException;
use OxPHP\Shared\TypeException;
use OxPHP\Shared\ValueTooLargeException;
use Revolt\EventLoop\Driver\StreamSelectDriver;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

final class ChannelTest extends SharedTestCase
{
    public function testStatuses(): void
    {
        $channel = new Channel(3);
        self::assertSame(RecvStatus::Empty, $channel->tryRecv()->status());
        self::assertSame(RecvStatus::Timeout, $channel->recvTimeout(1)->status());
        self::assertSame(3, $channel->sendMany([null, 2, 3, 4], 1));
        self::assertSame(SendStatus::Full, $channel->trySend(5)->status());
        self::assertSame(SendStatus::Timeout, $channel->sendTimeout([5], 1)->status());
        self::assertSame([true, false, true], [$channel->close(), $channel->close(), $channel->isClosed()]);
        self::assertSame(SendStatus::Closed, $channel->send(5)->status());
        self::assertCount(3, $channel);
        self::assertNull($channel->recv()->valueOr('none'));
        self::assertSame([2, 3], $channel->recvMany(10, PHP_INT_MAX));

        $end = $channel->recv();
        self::assertSame([false, false, false], [$end->isOk(), $end->isEmpty(), $end->isTimeout()]);
        self::assertSame([true, 'none'], [$end->isClosed(), $end->valueOr('none')]);
        self::assertThrows(SharedException::class, 'the status is Closed', $end->value(...));
    }

    public function testBadArguments(): void
    {
        $channel = new Channel(4);
        self::assertThrows(TypeException::class, '$capacity must be > 0', fn () => new Channel(0));
        self::assertThrows(CapacityException::class, 'at most 2097152', fn () => new Channel(PHP_INT_MAX));
        self::assertThrows(TypeException::class, '$ms must be > 0', fn () => $channel->recvTimeout(0));
        $batch = [[1], str_repeat('x', 2 << 20)];
        self::assertThrows(ValueTooLargeException::class, 'bytes', fn () => $channel->sendMany($batch, 1));
        self::assertCount(0, $channel);
    }

    public function testWaitersAreServedInOrderAndNotOvertaken(): void
    {
        $channel = new Channel(1);
        $receivers = array_map(fn () => async(fn () => $channel->recv()->value()), range(0, 2));
        delay(0);
        $channel->send('a');
        self::assertTrue($channel->tryRecv()->isEmpty());
        $channel->sendMany(['b', 'c', 'd'], 60_000);
        self::assertSame(['a', 'b', 'c'], await($receivers));

        $senders = array_map(fn (string $item) => async($channel->send(...), $item), ['e', 'f', 'g']);
        delay(0);
        self::assertSame(['d', 'e', 'f', 'g'], $channel->recvMany(4, 60_000));
        await($senders);
    }

    public function testClosingWakesThousandsOfWaiters(): void
    {
        [$empty, $full] = [new Channel(1), new Channel(1)];
        $full->send(new Counter());
        $waits = array_map(fn () => async($empty->recv(...)), range(1, 1500));
        $waits[] = async($full->send(...), [new Counter()]);
        delay(0);
        $empty->close();
        $full->close();
        self::assertCount(1501, array_filter(await($waits), fn ($result) => $result->isClosed()));
    }

    public function testRecvManyTakesWhatIsThere(): void
    {
        $channel = new Channel(4);
        $channel->sendMany([1, 2, 3], 1);
        self::assertSame([1], $channel->recvMany(1, 60_000));
        self::assertSame([2, 3], $channel->recvMany(0, 60_000));
        $channel->send(4);
        self::assertSame([4], $channel->recvMany(2, 1));
    }

    public function testAWaitThatNothingCanEndIsReported(): void
    {
        $output = self::child(<<<'PHP'
            $channel = new Channel(2);
            $receiver = Amp\async(function () use ($channel) {
                $channel->recv();
            });
            try {
                $receiver->await();
            } catch (Error $error) {
                echo substr($error->getMessage(), 0, 21);
            }
            PHP)->output();
        self::assertSame('Event loop terminated', $output);
    }

    public function testWorksOnAnotherDriver(): void
    {
        self::resetLoop(new StreamSelectDriver());
        $channel = new Channel(1);
        async(fn () => $channel->send(delay(0.001) ?? 'late'));
        self::assertSame('late', $channel->recv()->value());
    }
}
