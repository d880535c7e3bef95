<?php

// amphp/pipeline, sync and byte-stream, unchanged, on top of the core. Prints "NAME_SIZE NANOSECONDS_PER_ITEM".

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\ByteStream;
use Amp\Pipeline\Pipeline;
use Amp\Pipeline\Queue;
use Amp\Sync;
use Closure;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../lib/workloads.php';

/** Starts a coroutine that gives $send each of $n copies of $item, and then calls $end. */
function produce(int $n, mixed $item, Closure $send, Closure $end): void
{
    async(static function () use ($n, $item, $send, $end): void {
        for ($i = 0; $i < $n; ++$i) {
            $send($item);
        }
        $end();
    });
}

/** Has $n coroutines each hold the semaphore across a suspension. */
function contend(int $n, Sync\Semaphore $semaphore): int
{
    $one = static fn (): int => 1;
    $critical = static fn (): int => async($one)->await();

    return sumOf(futures($n, static fn () => async(Sync\synchronized(...), $semaphore, $critical)));
}

/** Writes $n lines to $sink and counts those that come out of $source. */
function transfer(int $n, ByteStream\WritableStream $sink, ByteStream\ReadableStream $source): int
{
    produce($n, "a line of text\n", $sink->write(...), $sink->end(...));

    return substr_count(ByteStream\buffer($source), "a line of text\n");
}

timeAtSizes([
    'pipeline_queue' => [SIZES, static function (int $n): int {
        $queue = new Queue();
        produce($n, 1, $queue->push(...), $queue->complete(...));

        return array_sum($queue->pipe()->toArray());
    }],
    'pipeline_operators' => [SIZES, static fn (int $n): int => Pipeline::fromIterable(range(1, $n))
        ->filter(static fn (int $value): bool => $value % 2 === 0)
        ->map(static fn (): int => 2)
        ->reduce(static fn (int $sum, int $value): int => $sum + $value, 0)],
    'pipeline_concurrent' => [SIZES, static fn (int $n): int => Pipeline::fromIterable(range(1, $n))
        ->concurrent(10)
        ->tap(static fn () => delay(0))
        ->count()],
    'sync_mutex' => [FIBER_SIZES, static fn (int $n): int => contend($n, new Sync\LocalMutex())],
    'sync_semaphore' => [FIBER_SIZES, static fn (int $n): int => contend($n, new Sync\LocalSemaphore(5))],
    'sync_barrier' => [SIZES, static function (int $n): int {
        $barrier = new Sync\Barrier($n);
        futures($n, static fn () => async($barrier->arrive(...)));
        $barrier->await();

        return $n - $barrier->getCount();
    }],
    'sync_channel' => [SIZES, static function (int $n): int {
        [$sender, $receiver] = Sync\createChannelPair();
        produce($n, 1, $sender->send(...), static fn () => null);
        for ($i = $sum = 0; $i < $n; ++$i) {
            $sum += $receiver->receive();
        }

        return $sum;
    }],
    'stream_pipe' => [SIZES, static function (int $n): int {
        $pipe = new ByteStream\Pipe(0);

        return transfer($n, $pipe->getSink(), $pipe->getSource());
    }],
    'stream_socket' => [SIZES, static function (int $n): int {
        [$near, $far] = socketPair();

        return transfer($n, new ByteStream\WritableResourceStream($near), new ByteStream\ReadableResourceStream($far));
    }],
]);
