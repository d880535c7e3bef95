<?php

// Data that PHP has already pulled into the stream's own read buffer counts as readable,
// even though the socket itself is empty, and no matter which code filled that buffer.

use Revolt\EventLoop;

function scenario(string $label, Closure $prepare): void
{
    [$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    stream_set_blocking($socket, false);
    $prepare($socket, $peer);
    $lines = [];
    EventLoop::onReadable($socket, function (string $id, $stream) use (&$lines): void {
        $lines[] = $line = trim((string) fgets($stream));
        if ($line === 'end') {
            EventLoop::cancel($id);
        }
    });
    EventLoop::run();
    echo "$label: ", implode(' ', $lines), "\n";
}

scenario('one line per call', function ($socket, $peer): void {
    fwrite($peer, "a\nb\nc\nend\n");
});
scenario('filled before watching', function ($socket, $peer): void {
    fwrite($peer, "greeting\nd\nend\n");
    fgets($socket);
});
scenario('filled by a timer while watched', function ($socket, $peer): void {
    EventLoop::delay(0.02, function () use ($socket, $peer): void {
        fwrite($peer, "greeting\ne\nend\n");
        fgets($socket);
    });
});
