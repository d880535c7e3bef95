<?php

// exit() inside a signal callback ends the script at once: other due callbacks and waiting tasks
// do not continue, while shutdown functions and destructors run as usual.

use Revolt\EventLoop;

$keep = new class () {
    public function __destruct()
    {
        echo "destructor\n";
    }
};
register_shutdown_function(function (): void {
    echo "shutdown function\n";
});

for ($i = 0; $i < 3; $i++) {
    Amp\async(function (): void {
        Amp\delay(600);
        echo "task continued\n";
    });
}
[$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
EventLoop::onReadable($socket, function (): void {
    echo "reader ran\n";
});
EventLoop::setErrorHandler(function (Throwable $e): void {
    echo 'error handler saw ', $e::class, "\n";
});
EventLoop::onSignal(SIGTERM, function () use ($peer): void {
    fwrite($peer, 'x');
    EventLoop::queue(function (): void {
        echo "queued callback ran\n";
    });
    EventLoop::defer(function (): void {
        echo "deferred callback ran\n";
    });
    echo "exiting\n";
    exit(0);
});
EventLoop::delay(0.01, function (): void {
    posix_kill(getmypid(), SIGTERM);
});

try {
    Amp\delay(600);
    echo "main continued\n";
} catch (Throwable $e) {
    echo 'main caught ', $e::class, "\n";
}
