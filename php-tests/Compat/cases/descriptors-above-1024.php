<?php

// Sockets whose descriptor number is above 1024 can be watched like any other.

use Revolt\EventLoop;

$limits = posix_getrlimit();
if ($limits['soft openfiles'] !== 'unlimited' && $limits['soft openfiles'] < 2048) {
    $hard = $limits['hard openfiles'];
    posix_setrlimit(POSIX_RLIMIT_NOFILE, 2048, $hard === 'unlimited' ? POSIX_RLIMIT_INFINITY : $hard);
}

$writers = [];
$received = 0;
for ($i = 0; $i < 750; $i++) {
    [$reader, $writers[$i]] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    stream_set_blocking($reader, false);
    EventLoop::onReadable($reader, function (string $id, $stream) use ($i, &$received): void {
        $received += (int) (fread($stream, 64) === "message $i");
        EventLoop::cancel($id);
    });
}
EventLoop::delay(0.01, function () use ($writers): void {
    foreach ($writers as $i => $writer) {
        fwrite($writer, "message $i");
    }
});
EventLoop::run();
echo "received $received of 750\n";
