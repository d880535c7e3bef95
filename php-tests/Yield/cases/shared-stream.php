<?php

// Coroutines that share a stream take turns, and closing it under one of them is an error for that one.

use function Voltaic\blocking;
use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

[$near, $far] = socket_pair();
$echo = started(function () use ($far): void {
    while ($line = fgets($far)) {
        fwrite($far, $line);
        usleep(100);
        fwrite($far, $line);
    }
});
together('request and two replies', function (int $i) use ($near): ?string {
    fwrite($near, "$i\n");
    return fgets($near) === "$i\n" ? trim(fgets($near)) : null;
});
fclose($near);
$echo->await();

[$near, $far] = socket_pair();
$reader = started(fn () => fgets($near));
show('atomic code', outcome(fn () => blocking(fn () => fgets($near))));
show('cancelled in the queue', cancelled(fn () => fgets($near)));
$queued = started(fn () => fgets($near));
show('fclose', fclose($near), $reader->await(), strstr($queued->await(), ':', true), fread($far, 1), feof($far));

[$near, $far] = socket_pair();
$reader = started(fn () => fgets($near));
fwrite($far, "first\nsecond\n");
show('code outside any scope', fgets($near), $reader->await());

$listener = stream_socket_server('tcp://127.0.0.1:0');
$address = 'tcp://' . stream_socket_get_name($listener, false);
$streams = each_of(5, fn () => stream_socket_client($address, flags: STREAM_CLIENT_CONNECT | STREAM_CLIENT_PERSISTENT));
show('one persistent stream', count(array_unique(array_map('intval', $streams))));
$peer = stream_socket_accept($listener);
$reader = started(fn () => fgets($streams[0]));
$again = started(fn () => stream_socket_client($address, flags: STREAM_CLIENT_CONNECT | STREAM_CLIENT_PERSISTENT));
fclose($peer);
show('found dead while in use', $reader->await(), is_resource($again->await()));

$context = stream_context_create(['http' => ['header' => 'X-' . mt_rand() . ': 1']]);
[$address, $stop] = http_server();
$request = started(fn () => file_get_contents("http://$address/text", context: $context));
stream_context_set_option($context, 'http', 'header', 'Y: 2');
show('a context that changes', $request->await());
yielding($stop);
