<?php

// Where fibers cannot switch, a wait blocks the thread, and passes the coroutines that are parked ahead of it.

declare(strict_types=1);

use OxPHP\Shared\{Channel, Flag, Mutex};

require __DIR__ . '/helpers.php';

function withoutSwitching(Closure $action): void
{
    pcntl_signal(SIGUSR1, $action);
    posix_kill(getmypid(), SIGUSR1);
    pcntl_signal_dispatch();
}

[$mutex, $held, $blocked] = [new Mutex(''), new Flag(), new Flag()];
$task = oxphp_async(fn () => $mutex->withLock(function () use ($held, $blocked): void {
    $held->store(true);
    until($blocked->load(...));
    usleep(20_000);
}));
until($held->load(...));
$parked = Amp\async($mutex->withLock(...), fn (string &$order) => $order .= 'parked');
Amp\delay(0);
withoutSwitching(function () use ($mutex, $blocked): void {
    $blocked->store(true);
    $mutex->withLock(fn (string &$order) => $order .= 'blocked, ');
    expect(true, (new Channel(1))->recvTimeout(1)->isTimeout());
});
expect('blocked, parked', $parked->await());
oxphp_async_await($task);
echo 'ok';
