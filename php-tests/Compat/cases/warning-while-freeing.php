<?php

// A filtered stream writes its last bytes as it is freed, and PHP names the running function if that fails. That must
// work wherever the loop lets go of a value: a callback's variables, its arguments, and a result that nobody wants.

use Revolt\EventLoop;

function unwritable(): mixed
{
    $stream = fopen('/dev/full', 'w');
    stream_filter_append($stream, 'convert.base64-encode', STREAM_FILTER_WRITE);
    fwrite($stream, 'a');

    return $stream;
}

set_error_handler(function (int $type, string $message): void {
    echo strstr($message, 'Write of 4 bytes failed') ? "write failed\n" : $message;
});

EventLoop::defer(function (): void {
    $stream = unwritable();
});
EventLoop::queue(fn ($stream) => null, unwritable());
Amp\async(unwritable(...));
EventLoop::run();
echo "done\n";
