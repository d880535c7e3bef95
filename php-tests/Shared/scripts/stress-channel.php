<?php

declare(strict_types=1);

use OxPHP\Shared\{Channel, Counter, Registry};

require __DIR__ . '/helpers.php';

foreach ([1, 7, 256] as $capacity) {
    $channel = new Channel($capacity);
    $receivers = spawn(3, function (int $task) use ($channel) {
        for ($items = []; !$channel->isClosed() || count($channel);) {
            $batch = match ($task) {
                0 => [$channel->recv()->valueOr(null)],
                1 => [$channel->recvTimeout(1)->valueOr(null)],
                2 => $channel->recvMany(5, 1),
            };
            foreach (array_filter($batch) as [$sender, $number, $counter]) {
                expect($number, $counter->get());
                $items[$sender][] = $number;
            }
        }
        return $items;
    });
    oxphp_async_await_all(spawn(3, function (int $sender) use ($channel) {
        for ($number = 0; $number < 1000;) {
            $item = [$sender, $number, new Counter($number)];
            $number += (int) ($sender ? $channel->send($item) : $channel->sendTimeout($item, 1))->isOk();
        }
    }));
    $channel->close();

    $all = [[], [], []];
    foreach (oxphp_async_await_all($receivers) as $items) {
        foreach ($items as $sender => $numbers) {
            $all[$sender] = [...$all[$sender], ...$sorted = $numbers];
            sort($sorted);
            expect($sorted, $numbers);
        }
    }
    foreach ($all as $numbers) {
        sort($numbers);
        expect(range(0, 999), $numbers);
    }
}
unset($channel);
until(fn () => Registry::count() === 0);
echo 'ok';
