<?php

// Waiting in main for something that cannot happen throws an Error rather than hanging, also when
// only a timeout (which is unreferenced) is left. A destructor found by the collector may still wake it.

use Revolt\EventLoop;

function attempt(string $label, Closure $wait): void
{
    try {
        $result = $wait();
    } catch (Error $e) {
        $known = str_starts_with($e->getMessage(), 'Event loop terminated without resuming the current suspension');
        $result = $known ? 'deadlock reported' : $e->getMessage();
    }
    echo "$label: $result\n";
}

attempt('nobody completes it', fn () => (new Amp\DeferredFuture())->getFuture()->await());
attempt(
    'only a timeout is left',
    fn () => (new Amp\DeferredFuture())->getFuture()->await(new Amp\TimeoutCancellation(2)),
);
attempt('two tasks wait for each other', function () {
    $a = Amp\async(function () use (&$b) {
        return $b->await();
    });
    $b = Amp\async(fn () => $a->await());
    return $a->await();
});
attempt('completed by a destructor in a cycle', function () {
    $deferred = new Amp\DeferredFuture();
    $owner = new class ($deferred) {
        public object $self;
        public function __construct(private Amp\DeferredFuture $deferred)
        {
            $this->self = $this;
        }
        public function __destruct()
        {
            $this->deferred->complete('woken');
        }
    };
    unset($owner);
    return $deferred->getFuture()->await();
});
attempt('an ordinary wait afterwards', fn () => Amp\async(function (): string {
    Amp\delay(0.001);
    return 'works';
})->await());
