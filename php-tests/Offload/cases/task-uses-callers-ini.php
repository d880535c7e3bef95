<?php

// Settings that the application made before its first task (number formats, a raised memory limit)
// hold in the task, as do those given with -d.
if (($argv[1] ?? '') !== 'child') {
    passthru(escapeshellarg(PHP_BINARY)
        . ' -d memory_limit=16M -d default_socket_timeout=7 ' . escapeshellarg(__FILE__) . ' child 2>/dev/null');
    exit(0);
}
ini_set('serialize_precision', '4');
ini_set('precision', '4');
ini_set('memory_limit', '256M');

foreach (
    [
    'from -d' => static fn () => ini_get('default_socket_timeout'),
    'price' => static fn () => json_encode(19.99 * 3),
    'float' => static fn () => (string) M_PI,
    'big string' => static fn () => strlen(str_repeat('x', 32 << 20)),
    ] as $name => $work
) {
    try {
        $result = oxphp_async_await(oxphp_async($work));
    } catch (Throwable $e) {
        $result = $e->getMessage();
    }
    echo "$name: direct {$work()}, task $result\n";
}
