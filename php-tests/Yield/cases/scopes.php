<?php

// Calls yield inside a scope and in the coroutines that it starts, and nowhere else.

use Amp\DeferredCancellation;
use Amp\Future;
use Revolt\EventLoop;

use function Amp\async;
use function Voltaic\blocking;
use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

$sleeps = fn () => lets_others_run(fn () => usleep(1000));

show('before any scope', $sleeps(), async($sleeps)->await());
show('in {main}', yielding($sleeps));
show('after it', $sleeps());
show('in a coroutine', async(fn () => [yielding($sleeps), $sleeps()])->await());
show('in its grandchild', yielding(fn () => async(fn () => async($sleeps)->await()))->await());
show('in map()', yielding(fn () => Future::complete()->map($sleeps))->await());
show('in a later coroutine', async($sleeps)->await());
$outsider = async($sleeps);
show('in one that it only awaits', yielding(fn () => $outsider->await()));
show('in blocking()', yielding(fn () => [blocking($sleeps), $sleeps()]));
show('in a child of blocking()', yielding(fn () => blocking(fn () => async($sleeps)))->await());
show('in yielding() inside blocking()', blocking(fn () => yielding($sleeps)));
show('after an exception', outcome(fn () => yielding(fn () => throw new Exception('mine'))), $sleeps());

$fiber = new Fiber($sleeps);
yielding(fn () => $fiber->start());
show("in a user's Fiber", $fiber->getReturn());

ini_set('voltaic.yielding', '1');
show('with the setting', $sleeps(), async($sleeps)->await(), blocking($sleeps));
ini_set('voltaic.yielding', '0');
show('without it again', $sleeps());

together('sleeps', fn (int $i) => match ($i % 3) {
    0 => usleep(1000) ?? $i,
    1 => time_nanosleep(0, 1_000_000) ? $i : null,
    2 => time_sleep_until(microtime(true) + 0.2) ? $i : null,
});
show('bad arguments', yielding(fn () => [outcome(fn () => sleep(-1)), outcome(fn () => time_nanosleep(0, 10 ** 9))]));

show('cancelled', cancelled(fn () => sleep(FOR_EVER)));
show('cancelled for ever', cancelled(fn () => time_nanosleep(PHP_INT_MAX, 0)));
show('in a child', cancelled(fn () => async(fn () => sleep(FOR_EVER))->await()));
$never = new DeferredCancellation();
show('in an inner scope', cancelled(fn () => yielding(fn () => sleep(FOR_EVER), $never->getCancellation())));
show('again, and shielded', cancelled(fn () => [
    outcome(fn () => sleep(FOR_EVER)),
    outcome(fn () => sleep(FOR_EVER)),
    blocking(fn () => usleep(1)),
]));
EventLoop::run();
