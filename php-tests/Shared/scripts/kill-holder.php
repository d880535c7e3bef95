<?php

declare(strict_types=1);

use OxPHP\Shared\{Channel, CorruptedMutexException, Counter, Mutex, Once, Pool, Registry};

require __DIR__ . '/helpers.php';

[$mutex, $once, $channel, $pid] = [new Mutex(), new Once(Once\FailureMode::Poison), new Channel(1), new Counter()];
$pool = new Pool(static fn () => new stdClass(), null, 1);
$promise = oxphp_async(function () use ($mutex, $once, $pool, $channel, $pid) {
    $handle = $pool->acquire();
    $own = new Counter();
    Amp\async($pid->set(...), getmypid());
    $mutex->withLock(fn () => $once->getOrInit(fn () => Registry::counter('name', $channel->recv(...))));
});
until(fn () => $pid->get() !== 0);

$waits = [
    Amp\async(fn () => thrown(fn () => $mutex->withLock(fn () => null))),
    Amp\async(fn () => $once->getOrInit(fn () => 'second')),
    Amp\async(fn () => Registry::counter('name', fn () => new Counter(7))->get()),
    Amp\async(fn () => $pool->with(fn () => 'slot')),
    Amp\async(fn () => $channel->recv()->value()),
];
Amp\delay(0);
posix_kill($pid->get(), SIGSTOP);
$channel->send('granted to the dead');
posix_kill($pid->get(), SIGKILL);

$results = Amp\Future\await($waits);
ksort($results);
expect([CorruptedMutexException::class, 'second', 7, 'slot', 'granted to the dead'], $results);
expect(OxPHP\Async\AsyncException::class, thrown(fn () => oxphp_async_await($promise)));
unset($mutex, $once, $pool, $channel, $pid, $waits);
until(fn () => Registry::count() === 1);
echo 'ok';
