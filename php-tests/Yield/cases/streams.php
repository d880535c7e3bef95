<?php

// options: error_reporting=22527
// Blocking socket streams yield, keep their timeouts, and are lost when cancelled.

use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

[$address, $stop] = http_server();
together('http://', fn (int $i) => file_get_contents("http://$address/$i?batch=20"));
$named = str_replace('127.0.0.1', 'localhost', $address);
together('by name', fn (int $i) => file_get_contents("http://$named/$i?batch=20"));
together('response headers', function (int $i) use ($address): ?int {
    file_get_contents("http://$address/" . str_repeat('x', $i) . '?batch=20');
    usleep(100);
    $headers = PHP_VERSION_ID >= 80400 ? http_get_last_response_headers() : $http_response_header;
    return sscanf(end($headers), 'Content-Length: %d')[0];
});
together('look-ups', fn (int $i) => gethostbynamel('localhost')[0] === gethostbyname('localhost') ? $i : null);
show('a cancelled request', cancelled(fn () => file_get_contents("http://$address/never")));
$stop();

foreach ([FOR_EVER, -1] as $timeout) {
    [$near, $far] = socket_pair();
    stream_set_timeout($near, $timeout);
    stream_set_timeout($far, $timeout);
    $writer = started(fn () => [fwrite($near, str_repeat('x', 2 << 20)), fclose($near)]);
    show("2 MiB with timeout $timeout", strlen(yielding(fn () => stream_get_contents($far))), $writer->await());
}

[$near, $far] = socket_pair();
stream_set_timeout($near, 0, 5000);
show('timeout', started(fn () => [fgets($near), stream_get_meta_data($near)['timed_out']])->await());
stream_set_blocking($near, false);
show('non-blocking', yielding(fn () => lets_others_run(fn () => fread($near, 1))));

$selection = started(function () use ($near, &$read): array {
    [$read, $none] = [['key' => $near], null];
    return [stream_select($read, $none, $none, null), array_keys($read)];
});
$read = 'changed meanwhile';
fwrite($far, 'x');
show('select', $selection->await(), fread($near, 1));
show('select times out', started(function () use ($near): array {
    [$read, $none] = [[$near], null];
    return [stream_select($read, $none, $none, 0, 1000), $read];
})->await());
show('a cancelled select', cancelled(function () use ($near): void {
    [$read, $none] = [[$near], null];
    stream_select($read, $none, $none, null);
}), fwrite($far, 'still open'));

[$near, $far] = socket_pair();
set_error_handler(fn (int $level, string $message) => print("warning: $message\n"));
show('a cancelled read', cancelled(fn () => fgets($near)));
set_error_handler(fn () => true);
show('its late reply', fwrite($far, "late\n"), fgets($near));

$server = stream_socket_server('udp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
show('a cancelled recvfrom', cancelled(fn () => stream_socket_recvfrom($server, 10)));
$datagram = started(fn () => stream_socket_recvfrom($server, 10));
fwrite(stream_socket_client('udp://' . stream_socket_get_name($server, false)), 'datagram');
show('the next one', $datagram->await());
