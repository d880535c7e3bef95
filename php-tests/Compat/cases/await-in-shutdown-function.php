<?php

// Nothing runs by itself once the script has ended, normally or by exit() in a callback, but a
// shutdown function can wait and so finish earlier work. So can one registered from inside it.

use Revolt\EventLoop;

// The child ends through exit() in a callback; afterwards the parent ends normally.
$isChild = ($pid = pcntl_fork()) === 0;
if (!$isChild) {
    pcntl_waitpid($pid, $status);
    echo 'exit code ', pcntl_wexitstatus($status), "\n";
}

// The task's timer is enabled only as the script ends, so it cannot be due before.
$due = new Amp\DeferredFuture();
$timer = EventLoop::disable(EventLoop::delay(0, fn () => $due->complete()));
$flush = Amp\async(function () use ($due): string {
    $due->getFuture()->await();
    return 'flushed';
});
Amp\delay(0);

register_shutdown_function(function () use ($flush): void {
    echo '  first: ', $flush->isComplete() ? 'already complete' : 'pending', "\n";
    echo '  first: ', $flush->await(), "\n";
    register_shutdown_function(function (): void {
        echo '  second: ', Amp\async(function (): string {
            Amp\delay(0.005);
            return 'new task finished';
        })->await(), "\n";
        EventLoop::delay(0.001, function (): void {
            echo "  a timer nobody waits for ran\n";
        });
    });
});

if ($isChild) {
    EventLoop::defer(function () use ($timer): void {
        echo "exit in a callback\n";
        EventLoop::enable($timer);
        exit(3);
    });
    (new Amp\DeferredFuture())->getFuture()->await();
}
echo "normal end\n";
EventLoop::enable($timer);
