<?php

// A Shared\Channel between two workers: threads on a thread-safe PHP, otherwise processes.

declare(strict_types=1);

namespace Voltaic\Bench;

use OxPHP\Shared\Channel;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../lib/channel.php';

putenv('ASYNC_WORKERS=2');

timeWorkloads(channelWorkloads(static function (mixed $item, int $capacity, int $n): int {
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
}));
