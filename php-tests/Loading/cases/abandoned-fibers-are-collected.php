<?php

// Every way to wait leaves a fiber collectable, ours or a user's. Early 8.2 and 8.3 releases need our help with that.

require getenv('AUTOLOAD');

use Amp\DeferredFuture;
use Revolt\EventLoop;

$waits = [
    'await' => fn () => (new DeferredFuture())->getFuture()->await(),
    'await as a closure' => fn () => (new DeferredFuture())->getFuture()->await(...)(),
    'suspend' => fn () => EventLoop::getSuspension()->suspend(),
    'combinator' => fn () => Amp\Future\await([(new DeferredFuture())->getFuture()]),
];
$starts = ['coroutine' => EventLoop::queue(...), 'Fiber' => fn (Closure $task) => (new Fiber($task))->start()];

foreach ($starts as $kind => $start) {
    foreach ($waits as $name => $wait) {
        $start(function () use ($wait, $kind, $name): void {
            try {
                $wait();
            } finally {
                echo "$kind in $name\n";
            }
        });
        EventLoop::run();
        gc_collect_cycles();
    }
}
echo "done\n";
