<?php

// A pcntl_signal() handler for one signal and a loop watcher for another both run while the loop
// sleeps, with or without async signals. The interruptions neither warn nor cut a delay short.

use Revolt\EventLoop;

error_reporting(E_ALL);
set_error_handler(function (int $level, string $message): bool {
    echo "warning: $message\n";
    return true;
});

foreach (['sync' => false, 'async' => true] as $label => $async) {
    pcntl_async_signals($async);
    $seen = [];
    pcntl_signal(SIGUSR1, function () use (&$seen): void {
        $seen[] = 'pcntl handler';
    });
    $watcher = EventLoop::onSignal(SIGUSR2, function () use (&$seen): void {
        $seen[] = 'loop watcher';
    });
    [$idle, $idlePeer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    $reader = EventLoop::onReadable($idle, function (): void {
        echo "false wake-up\n";
    });
    Amp\delay(0.001);

    $parent = getmypid();
    if (($pid = pcntl_fork()) === 0) {
        usleep(30000);
        posix_kill($parent, SIGUSR1);
        usleep(30000);
        posix_kill($parent, SIGUSR2);
        exit(0);
    }
    for ($full = true; count($seen) < 2;) {
        $start = hrtime(true);
        Amp\delay(0.1);
        $full = $full && hrtime(true) - $start >= 100e6;
    }
    sort($seen);
    echo "$label: ", implode(', ', $seen), '; full delay: ', $full ? 'yes' : 'no', "\n";
    pcntl_waitpid($pid, $status);
    EventLoop::cancel($watcher);
    EventLoop::cancel($reader);
}
