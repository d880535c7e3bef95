<?php

// A failed future that nobody awaits reaches the error handler exactly once; ignored ones and the
// losers of a race do not. Without a handler a failure ends the wait in main, and the loop stays usable.

use Revolt\EventLoop;

$fail = fn (string $message, float $after = 0) => Amp\async(function () use ($message, $after): void {
    Amp\delay($after);
    throw new RuntimeException($message);
});

EventLoop::setErrorHandler(function (Throwable $e): void {
    Amp\delay(0); // The handler may wait too.
    echo 'handler: ', $e::class, ' for ', $e->getPrevious()->getMessage(), "\n";
});
$fail('dropped');
$fail('ignored')->ignore();
$fail('mapped and dropped')->map(fn () => 1);
Amp\Future\awaitFirst([Amp\Future::complete(1), $fail('lost the race')]);
EventLoop::run();

EventLoop::setErrorHandler(null);
$fail('no handler');
try {
    Amp\delay(600);
} catch (EventLoop\UncaughtThrowable $e) {
    echo 'main: ', $e->getPrevious()::class, ' for ', $e->getPrevious()->getPrevious()->getMessage(), "\n";
}
Amp\delay(0.001);
echo 'loop usable, callbacks left ', count(EventLoop::getIdentifiers()), "\n";
