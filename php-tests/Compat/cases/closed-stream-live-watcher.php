<?php

// Closing a stream while its watcher is still enabled makes run() throw an Error instead of
// hanging or spinning. Once that watcher is cancelled the loop works again.

use Revolt\EventLoop;

function attempt(string $label, bool $withHealthyStream): void
{
    [$doomed, $doomedPeer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    [$healthy, $healthyPeer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    $stale = EventLoop::onReadable($doomed, function (string $id): void {
        echo "called for a closed stream\n";
        EventLoop::cancel($id);
    });
    if ($withHealthyStream) {
        EventLoop::onReadable($healthy, function (string $id, $stream): void {
            echo 'other stream got ', fread($stream, 64), "\n";
            EventLoop::cancel($id);
        });
    }
    EventLoop::delay(0.01, function () use ($doomed, &$guard): void {
        fclose($doomed);
        $guard = EventLoop::delay(0.3, function (): void {
            EventLoop::getDriver()->stop();
        });
    });
    try {
        EventLoop::run();
        echo "$label: not reported\n";
    } catch (Error) {
        echo "$label: Error\n";
    }
    EventLoop::cancel($stale);
    EventLoop::cancel($guard);
    fwrite($healthyPeer, 'data');
    EventLoop::delay(0.02, function (): void {
        echo "loop works again\n";
    });
    EventLoop::run();
}

attempt('only stream', false);
attempt('one of two streams', true);
