<?php

declare(strict_types=1);

use OxPHP\Shared\{Channel, Mutex, Pool};

require __DIR__ . '/helpers.php';

// Tasks are cancelled at random while they compete. Whatever they had not yet taken must still be there.
mt_srand(1);
[$channel, $mutex, $pool] = [new Channel(4), new Mutex(), new Pool(static fn () => new stdClass(), null, 2)];
for ($round = $sent = 0; $round < 100; $round++) {
    $promises = spawn(6, fn (int $task) => match ($task % 3) {
        0 => $channel->recvMany(PHP_INT_MAX, 60_000),
        1 => $mutex->withLock(fn () => oxphp_usleep(200)),
        2 => $pool->with(fn () => oxphp_usleep(200)),
    });
    $sent += $channel->sendMany(range($sent, $sent + 2), 1);
    oxphp_usleep(mt_rand(0, 400));
    shuffle($promises);
    array_map(cancel(...), $promises);
}
until(fn () => count($channel) === $sent);
$items = $channel->recvMany($sent, 30_000);
sort($items);
expect(range(0, $sent - 1), $items);
expect('free', $mutex->withLock(fn () => 'free'));
until(fn () => $pool->stats()->inUse() + $pool->stats()->waiting() === 0);
echo 'ok';
