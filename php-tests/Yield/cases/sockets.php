<?php

// needs: sockets

use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

$listener = socket_create(AF_INET, SOCK_STREAM, SOL_TCP);
socket_bind($listener, '127.0.0.1');
socket_listen($listener);
socket_getsockname($listener, $host, $port);
show('a cancelled accept', cancelled(fn () => socket_accept($listener)));
$accepted = started(fn () => socket_accept($listener));
$near = socket_create(AF_INET, SOCK_STREAM, SOL_TCP);
show('connect', yielding(fn () => socket_connect($near, 'localhost', $port)));
$far = $accepted->await();

$writer = started(fn () => socket_write($near, str_repeat('x', 8 << 20)));
show('MSG_WAITALL', yielding(fn () => socket_recv($far, $data, 8 << 20, MSG_WAITALL)), $writer->await());

$selection = started(function () use ($far, &$read): int {
    [$read, $none] = [[$far], null];
    return socket_select($read, $none, $none, null);
});
$read = [1, 2];
socket_write($near, "line\nrest");
show('select', $selection->await(), yielding(fn () => socket_read($far, 100, PHP_NORMAL_READ)), socket_read($far, 4));

socket_set_option($far, SOL_SOCKET, SO_RCVTIMEO, ['sec' => 0, 'usec' => 5000]);
show('timeout', started(fn () => [socket_read($far, 1), socket_last_error($far) === SOCKET_EAGAIN])->await());

$reader = started(fn () => socket_read($near, 1));
socket_close($near);
show('closed under a reader', $reader->await());

socket_close($listener);
$near = socket_create(AF_INET, SOCK_STREAM, SOL_TCP);
show('refused', started(fn () => @socket_connect($near, $host, $port))->await(), socket_last_error($near));
