<?php

// A peer that goes away wakes the read watcher, and also a write watcher that was waiting on a
// full buffer. A refused connection wakes its write watcher. The loop itself throws nothing.

use Revolt\EventLoop;

$events = [];
$note = function (string $what) use (&$events): Closure {
    return function (string $id) use ($what, &$events): void {
        $events[] = $what;
        EventLoop::cancel($id);
    };
};

[$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
stream_set_blocking($socket, false);
while (fwrite($socket, str_repeat('x', 65536)) > 0);
EventLoop::onReadable($socket, $note('reader woke'));
EventLoop::onWritable($socket, $note('writer woke'));
EventLoop::delay(0.03, function () use ($peer, &$events): void {
    echo 'events while the peer is there: ', count($events), "\n";
    fclose($peer);
});
EventLoop::run();
sort($events);
echo implode("\n", $events), "\n";

// The client end of our own connection holds a port on which nothing listens.
$listener = stream_socket_server('tcp://127.0.0.1:0');
$holder = stream_socket_client('tcp://' . stream_socket_get_name($listener, false));
$attempt = stream_socket_client(
    'tcp://' . stream_socket_get_name($holder, false),
    flags: STREAM_CLIENT_CONNECT | STREAM_CLIENT_ASYNC_CONNECT,
);
EventLoop::onWritable($attempt, function (string $id, $stream): void {
    EventLoop::cancel($id);
    echo 'connect attempt woke, connected: ', var_export(stream_socket_get_name($stream, true) !== false, true), "\n";
});
EventLoop::run();
