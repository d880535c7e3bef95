<?php

declare(strict_types=1);

use OxPHP\Shared\{Channel, Counter, Mutex, Once, Pool, Registry};

require __DIR__ . '/helpers.php';

// Cancels a task once it waits, and returns when it has unwound.
$interrupt = function (Closure $wait, mixed $subject): void {
    $stage = new Counter();
    $promise = oxphp_async($wait, $subject, $stage);
    until(fn () => $stage->get() === 1);
    cancel($promise);
    until(fn () => $stage->get() === 2);
};

$channel = new Channel(2);
$channel->sendMany([[1], 2], 1);
$interrupt(fn ($channel, $stage) => staged($stage, fn () => $channel->send(new Counter())), $channel);
$interrupt(fn ($channel, $stage) => staged($stage, fn () => $channel->recvMany(5, 60_000)), $channel);
$channel->send(3);
expect([[1], 2, 3], $channel->recvMany(0, 1));
$interrupt(fn ($channel, $stage) => staged($stage, $channel->recv(...)), $channel);
$channel->send(4);
expect(4, $channel->tryRecv()->value());

$mutex = new Mutex();
$mutex->withLock(fn () => $interrupt(fn ($mutex, $stage) => staged($stage, fn () => $mutex->withLock('time')), $mutex));
$interrupt(fn ($mutex, $stage) => staged($stage, fn () => $mutex->withLock(fn () => oxphp_sleep(60))), $mutex);
expect('free', $mutex->tryWithLock(fn () => 'free'));

$once = new Once(Once\FailureMode::Poison);
$initialize = fn ($once, $stage) => staged($stage, fn () => $once->getOrInit(fn () => oxphp_sleep(60)));
$interrupt($initialize, $once);
expect(null, $once->getOrInit(fn () => $interrupt($initialize, $once)));

$pool = new Pool(static fn () => new stdClass(), null, 1);
$pool->with(fn () => $interrupt(fn ($pool, $stage) => staged($stage, $pool->acquire(...)), $pool));
expect([0, 0], [$pool->stats()->inUse(), $pool->stats()->waiting()]);

unset($channel, $mutex, $once, $pool);
until(fn () => Registry::count() === 0);
echo 'ok';
