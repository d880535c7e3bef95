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

// All of these are overdue by the time the loop looks at them again. Each deadline lies between two readings
// of the clock, since the process may lose its core while it makes them.
$order = $ids = $earliest = $latest = [];
foreach ([7, 1, 9, 4, 12, 2, 10, 5, 8, 3, 11, 6] as $rank) {
    $earliest[$rank] = Amp\now() + $rank * 0.02;
    $ids[$rank] = $timer($rank * 0.02, function () use ($rank, &$order): void {
        $order[] = $rank;
    });
    $latest[$rank] = Amp\now() + $rank * 0.02;
}
EventLoop::defer(function () use ($ids): void {
    EventLoop::cancel($ids[9]);
    EventLoop::cancel($ids[1]);
    EventLoop::cancel($ids[5]);
    usleep(250000);
});
EventLoop::run();
$passed = 0;
foreach ($order as $rank) {
    $passed = max($passed, $earliest[$rank]);
    echo $passed > $latest[$rank] ? "timer $rank ran after a later one\n" : '';
}
sort($order);
echo 'overdue: ', implode(' ', $order), "\n";
