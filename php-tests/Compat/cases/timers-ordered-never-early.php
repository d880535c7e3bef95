<?php

// Timers fire in deadline order, and never before their delay has passed since they were made,
// even after a callback blocked for a while and after other timers were cancelled.

use Revolt\EventLoop;

$early = 0;
$timer = function (float $seconds, Closure $then) use (&$early): string {
    $start = hrtime(true);
    return EventLoop::delay($seconds, function () use ($start, $seconds, $then, &$early): void {
        $early += (int) ((hrtime(true) - $start) / 1e9 < $seconds - 1e-6);
        $then();
    });
};

// The clock must be read afresh after blocking work.
EventLoop::defer(function () use ($timer): void {
    usleep(60000);
    $timer(0.04, fn () => null);
});
EventLoop::run();
echo "early after blocking: $early\n";

// Delays that are not whole milliseconds must not be rounded down.
for ($early = 0, $i = 1; $i <= 40; $i++) {
    $timer($i * 0.00007, fn () => null);
    EventLoop::run();
}
echo "early among short delays: $early\n";

$order = [];
for ($i = 0; $i < 500; $i++) {
    $timer(0.005, function () use ($i, &$order): void {
        $order[] = $i;
    });
}
EventLoop::run();
echo 'equal delays keep creation order: ', $order === range(0, 499) ? 'yes' : 'no', "\n";

// All of these are overdue by the time the loop looks at them again.
$order = $ids = [];
foreach ([7, 1, 9, 4, 12, 2, 10, 5, 8, 3, 11, 6] as $rank) {
    $ids[$rank] = $timer($rank * 0.05, function () use ($rank, &$order): void {
        $order[] = $rank;
    });
}
EventLoop::defer(function () use ($ids): void {
    EventLoop::cancel($ids[9]);
    EventLoop::cancel($ids[1]);
    EventLoop::cancel($ids[5]);
    usleep(620000);
});
EventLoop::run();
echo 'overdue: ', implode(' ', $order), "\n";
