<?php

// A zero-interval repeat, a defer that renews itself and a task looping on delay(0) each leave
// room for timers, sockets and signals.

use Revolt\EventLoop;

$hogs = [
    'repeat(0)' => function (bool &$go): void {
        EventLoop::repeat(0, function (string $id) use (&$go): void {
            if (!$go) {
                EventLoop::cancel($id);
            }
        });
    },
    'renewing defer' => function (bool &$go): void {
        EventLoop::defer($again = function () use (&$again, &$go): void {
            if ($go) {
                EventLoop::defer($again);
            }
        });
    },
    'delay(0) loop' => function (bool &$go): void {
        Amp\async(function () use (&$go): void {
            while ($go) {
                Amp\delay(0);
            }
        });
    },
];

foreach ($hogs as $label => $hog) {
    $go = true;
    $hog($go);
    [$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    EventLoop::delay(0.01, function () use ($label, $peer): void {
        echo "$label: timer";
        fwrite($peer, 'x');
    });
    EventLoop::onReadable($socket, function (string $id): void {
        echo ', socket';
        EventLoop::cancel($id);
        posix_kill(getmypid(), SIGUSR1);
    });
    EventLoop::onSignal(SIGUSR1, function (string $id) use (&$go): void {
        echo ", signal\n";
        EventLoop::cancel($id);
        $go = false;
    });
    EventLoop::run();
}
