<?php

declare(strict_types=1);

use OxPHP\Shared\{Channel, Counter, Map};

require __DIR__ . '/helpers.php';

// A worker is killed in the middle of whatever it is doing. What it leaves must be whole, and in order.
mt_srand(1);
[$map, $channel] = [new Map(), new Channel(16)];
for ($round = 0; $round < (int) ($argv[1] ?? 12); $round++) {
    $pid = new Counter();
    $promise = oxphp_async(function () use ($map, $channel, $pid) {
        $pid->set(getmypid());
        for ($step = $sent = 0; true; $step++) {
            $key = $step % 3 ? $step * 7 % 500 : 'a key that is not inline ' . $step % 500;
            $step % 5 ? $map->set($key, $step % 2 ? [$key, $step, -$step] : "$key") : $map->remove($key);
            $step % 3000 || $map->clear();
            $sent += (int) $channel->trySend([$sent])->isOk();
        }
    });
    until(fn () => $pid->get() !== 0);
    for ($received = 0, $patience = mt_rand(1, 300); $received < $patience; $received++) {
        expect([$received], $channel->recv()->value());
    }
    posix_kill($pid->get(), SIGKILL);
    $map->set('probe', 'probe');
    expect(OxPHP\Async\AsyncException::class, thrown(fn () => oxphp_async_await($promise)));

    foreach ($channel->recvMany(0, 1) as $item) {
        expect([$received++], $item);
    }
    $entries = 0;
    $map->forEach(function ($key, $value) use ($map, &$entries) {
        expect(is_array($value) ? [$key, $value[1], -$value[1]] : "$key", $map->get($key));
        $entries++;
    });
    expect($entries, $map->count());
}
echo 'ok';
