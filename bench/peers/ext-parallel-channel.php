<?php

// The channel suite between two of ext-parallel's threads. It needs a thread-safe PHP.

declare(strict_types=1);

namespace Voltaic\Bench;

use parallel\Channel;
use parallel\Runtime;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../lib/channel.php';

$threads = [new Runtime(), new Runtime()];
timeWorkloads(channelWorkloads(static function (mixed $item, int $capacity, int $n) use ($threads): int {
    $channel = new Channel($capacity);
    $consumer = $threads[0]->run(static function (Channel $channel, mixed $item): int {
        for ($received = 0; $channel->recv() === $item;) {
            ++$received;
        }

        return $received;
    }, [$channel, $item]);
    $threads[1]->run(static function (Channel $channel, mixed $item, int $n): void {
        for ($i = 0; $i < $n; ++$i) {
            $channel->send($item);
        }
        $channel->send(false);
    }, [$channel, $item, $n]);

    return $consumer->value();
}));
