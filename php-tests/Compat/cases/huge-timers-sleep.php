<?php

// Timers of PHP_INT_MAX, 1e300 or INF seconds mean 'never': they do not fire, do not warn, and
// the loop really sleeps while one of them is the next timer due.

use Revolt\EventLoop;

error_reporting(E_ALL);
set_error_handler(function () use (&$warned): bool {
    return $warned = true;
});

function cpuSeconds(): float
{
    $u = getrusage();
    return $u['ru_utime.tv_sec'] + $u['ru_stime.tv_sec'] + ($u['ru_utime.tv_usec'] + $u['ru_stime.tv_usec']) / 1e6;
}

$delays = ['100 years' => 3.2e9, '1e10' => 1e10, 'PHP_INT_MAX' => PHP_INT_MAX, '1e300' => 1e300, 'INF' => INF];
foreach ($delays as $label => $seconds) {
    [$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    if (($pid = pcntl_fork()) === 0) {
        usleep(150000);
        fwrite($peer, 'x');
        exit(0);
    }
    $warned = false;
    $problems = [];
    $fired = function (string $id) use (&$problems): void {
        $problems[] = 'fired';
        EventLoop::cancel($id);
    };
    $ids = [EventLoop::delay($seconds, $fired), EventLoop::repeat($seconds, $fired)];
    $ids[] = EventLoop::onReadable($socket, function (): void {
        EventLoop::getDriver()->stop();
    });
    $before = cpuSeconds();
    try {
        EventLoop::run();
    } catch (Throwable $e) {
        $problems[] = 'threw ' . $e::class;
    }
    if (cpuSeconds() - $before > 0.03) {
        $problems[] = 'busy loop';
    }
    if ($warned) {
        $problems[] = 'warned';
    }
    array_map(EventLoop::cancel(...), $ids);
    pcntl_waitpid($pid, $status);
    echo "$label: ", $problems ? implode(', ', $problems) : 'slept', "\n";
}
