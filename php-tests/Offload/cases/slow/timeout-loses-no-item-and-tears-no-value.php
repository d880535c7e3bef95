<?php

// A timeout takes no item from a Channel that the task never saw, and stores no half-changed Mutex value.
// environment: ASYNC_WORKERS=1 ASYNC_GRACE_MS=20000
use OxPHP\Shared\{Channel, Map, Mutex};

function briefly(Closure $task): void
{
    $started = new OxPHP\Shared\Flag(false);
    $id = oxphp_async($task, $started);
    while (!$started->load()) {
        usleep(50);
    }
    try {
        oxphp_async_await($id, 0.001);
    } catch (OxPHP\Async\TimeoutException) {
    }
    while (Voltaic\stats()['oxphp_async_tasks_in_flight']) {
        usleep(200);
    }
}

// 1. The result of recv() is thrown away before it is assigned, so even a finally block never sees the item.
$lost = 0;
for ($round = 0; $round < 100; $round++) {
    $channel = new Channel(100_000);
    $channel->sendMany(array_fill(0, 100_000, 1), 1000);
    $books = new Map();
    briefly(function ($started) use ($channel, $books) {
        $items = [];
        try {
            $started->store(true);
            while (true) {
                $items[] = $channel->recv();
            }
        } finally {
            $books->set('received', count($items));
        }
    });
    $lost += 100_000 - $channel->count() - $books->get('received');
}
echo "items neither in the channel nor seen by the task: $lost in 100 timeouts\n";

// 2. A Mutex stores the half-changed value of a callback that the cancellation interrupted.
$torn = 0;
for ($round = 0; $round < 100; $round++) {
    $accounts = new Mutex(['a' => 100, 'b' => 0]);
    briefly(function ($started) use ($accounts) {
        $started->store(true);
        while (true) {
            $accounts->withLock(function (array &$s) {
                $s['a'] -= 1;
                $s['id'] = uniqid(more_entropy: true);
                $s['b'] += 1;
            });
        }
    });
    $torn += $accounts->withLock(fn (array $s) => $s['a'] + $s['b']) !== 100;
}
echo "mutex left with a + b != 100: $torn in 100 timeouts\n";
