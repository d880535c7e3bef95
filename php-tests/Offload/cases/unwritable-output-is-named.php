<?php

// PHP ends a script whose output cannot be written, with no message. A task that ends so fails with the cause.

if (isset($argv[1])) {
    try {
        oxphp_async_await(oxphp_async(static fn () => print('lost')));
    } catch (OxPHP\Async\AsyncException $exception) {
        file_put_contents('php://fd/3', strstr($exception->getMessage(), 'its worker'));
    }
    exit(0);
}
echo shell_exec(implode(' ', array_map('escapeshellarg', [PHP_BINARY, __FILE__, 'child'])) . ' 3>&1 >/dev/full'), "\n";
