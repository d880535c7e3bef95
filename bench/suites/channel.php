<?php

// A Shared\Channel between two workers: threads on a thread-safe PHP, otherwise processes.

declare(strict_types=1);

namespace Voltaic\Bench;

use OxPHP\Shared\Channel;

require __DIR__ . '/../lib/workloads.php';

putenv('ASYNC_WORKERS=2');

$stream = static fn (mixed $item, int $capacity) => static function (int $n) use ($item, $capacity): int {
    $channel = new Channel($capacity);
    $consumer = oxphp_async(static function () use ($channel, $item): int {
        for ($received = 0; $channel->recv()->valueOr(null) === $item;) {
            ++$received;
        }

        return $received;
    });
    oxphp_async_await(oxphp_async(static function () use ($channel, $item, $n): void {
        for ($i = 0; $i < $n; ++$i) {
            $channel->send($item);
        }
        $channel->close();
    }));

    return oxphp_async_await($consumer);
};

timeWorkloads([
    'ints' => [1_000_000, $stream(42, 1024)],
    'ints_capacity_16' => [200_000, $stream(42, 16)],
    'ints_capacity_1' => [100_000, $stream(42, 1)],
    'rows' => [300_000, $stream(['id' => 42, 'name' => 'Forty-two', 'score' => 0.5], 1024)],
]);
