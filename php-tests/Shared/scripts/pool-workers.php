<?php

declare(strict_types=1);

use OxPHP\Shared\{Counter, Pool};

require __DIR__ . '/helpers.php';

[$alive, $busy] = [new Counter(), new Counter()];
$pool = new Pool(
    function () use ($alive) {
        $alive->add();
        return (object) ['home' => spl_object_id(Revolt\EventLoop::getDriver()) . '/' . getmypid()];
    },
    fn () => $alive->add(-1),
    2,
);

// Both objects idle here, where no worker can use them.
$handles = [$pool->acquire(), $pool->acquire()];
unset($handles);
oxphp_async_await_all(spawn(6, function () use ($pool, $busy) {
    for ($round = 0; $round < 30; $round++) {
        $pool->with(function (object $item) use ($busy) {
            expect(true, $busy->add() <= 2);
            expect(spl_object_id(Revolt\EventLoop::getDriver()) . '/' . getmypid(), $item->home);
            Amp\delay(0);
            $busy->add(-1);
        });
    }
}));
until(fn () => $alive->get() === $pool->stats()->size());
expect(true, $alive->get() <= 2);
unset($pool);
until(fn () => $alive->get() === 0);

$local = new stdClass();
$pool = new Pool(fn () => $local);
$refusal = oxphp_async_await(oxphp_async(fn () => thrown($pool->acquire(...))));
expect([OxPHP\Shared\TypeException::class, $local], [$refusal, $pool->acquire()->get()]);
echo 'ok';
