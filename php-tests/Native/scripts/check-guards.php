<?php

/* Parks COUNT coroutines, and has the oldest say whether they run guarded, however they are resumed. */

declare(strict_types=1);

use Revolt\EventLoop;

/** The kernel shows a thread's stack pointer with the system call that it is making. */
function stackPointer(): int
{
    return hexdec(array_slice(explode(' ', file_get_contents('/proc/thread-self/syscall')), -2)[0]);
}

/** Whether an inaccessible page lies less than a stack's size below. */
function isGuarded(int $address): bool
{
    preg_match_all('/^\w+-(\w+) ---p/m', file_get_contents('/proc/self/maps'), $guards);
    $distances = array_map(fn (string $end) => $address - hexdec($end), $guards[1]);
    return min(array_filter($distances, fn ($distance) => $distance > 0)) < (int) ini_get('fiber.stack_size');
}

function report(string $who): void
{
    echo $who, isGuarded(stackPointer()) ? ': guarded' : ': unguarded', "\n";
}

/** @return array{Amp\DeferredFuture, list<Amp\Future>} */
function park(int $count): array
{
    $gate = new Amp\DeferredFuture();
    $wait = fn () => $gate->getFuture()->await();
    $tasks = array_map(fn () => Amp\async($wait), range(1, $count));
    Amp\delay(0);
    return [$gate, $tasks];
}

gc_disable();
$addresses = $suspensions = $fibers = [];
foreach (['the loop', 'Fiber::resume()', 'the collector', 'shutdown'] as $resumer) {
    EventLoop::queue(function () use ($resumer, &$addresses, &$suspensions, &$fibers): void {
        $addresses[] = stackPointer();
        try {
            if ($resumer === 'Fiber::resume()') {
                $fibers[] = Fiber::getCurrent();
                Fiber::suspend();
            } else {
                ($suspensions[$resumer] = EventLoop::getSuspension())->suspend();
            }
        } finally {
            report("resumed by $resumer");
        }
    });
}
[$gate, $tasks] = park((int) $argv[1]);
echo count(array_filter($addresses, isGuarded(...))), " of the oldest are guarded while parked\n";

if (($child = pcntl_fork()) === 0) {
    clearstatcache(true); // PHP remembers where /proc/self led.
    echo 'in a forked child, ';
    $more = park(3_000);
    $suspensions['the loop']->resume();
    Amp\delay(0);
    posix_kill(getmypid(), SIGKILL); // Spares it the shutdown.
}
pcntl_waitpid($child, $status);

$suspensions['the loop']->resume();
Amp\delay(0);
$fibers[0]->resume();
unset($suspensions['the collector']);
gc_collect_cycles();

$gate->complete(1);
echo array_sum(Amp\Future\await($tasks)), " finished\n";
