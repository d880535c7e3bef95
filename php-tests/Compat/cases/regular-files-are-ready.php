<?php

// Regular files, temporary streams and a standard input redirected from a file are always ready,
// as they are with select(), although epoll refuses them. Sockets are still served meanwhile.

use Revolt\EventLoop;

function drain(string $label, $source): void
{
    $bytes = 0;
    $done = EventLoop::getSuspension();
    EventLoop::onReadable($source, function (string $id, $stream) use (&$bytes, $done): void {
        $bytes += strlen(fread($stream, 8192));
        if (feof($stream)) {
            EventLoop::cancel($id);
            $done->resume();
        }
    });
    $done->suspend();
    echo "$label: read $bytes bytes\n";
}

$file = tmpfile();
$chunks = 0;
EventLoop::onWritable($file, function (string $id, $stream) use (&$chunks): void {
    fwrite($stream, str_repeat('x', 10000));
    if (++$chunks === 5) {
        EventLoop::cancel($id);
    }
});
EventLoop::run();
echo 'file: wrote ', ftell($file), " bytes\n";
rewind($file);
drain('file', $file);

$temp = fopen('php://temp', 'r+');
fwrite($temp, str_repeat('y', 20000));
rewind($temp);
drain('temp stream', $temp);

fclose(STDIN);
$redirected = fopen(stream_get_meta_data($file)['uri'], 'r'); // Becomes descriptor 0.
drain('standard input', $redirected);

[$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$busy = EventLoop::onReadable($file, function (): void {
});
EventLoop::onReadable($socket, function (string $id) use ($busy): void {
    echo "socket served next to an always ready file\n";
    EventLoop::cancel($id);
    EventLoop::cancel($busy);
});
EventLoop::delay(0.005, function () use ($peer): void {
    fwrite($peer, '!');
});
EventLoop::run();
