<?php

// environment: ASYNC_WORKERS=4
// A busy server is at its descriptor limit when it first offloads. Connections then close, a few at a time.

$hard = posix_getrlimit()['hard openfiles'];
posix_setrlimit(POSIX_RLIMIT_NOFILE, 256, $hard === 'unlimited' ? POSIX_RLIMIT_INFINITY : $hard);
$open = fn () => count(array_filter(range(0, 255), fn ($fd) => @readlink("/proc/self/fd/$fd")));
$try = function () {
    try {
        return oxphp_async_await(oxphp_async(fn () => 'works'));
    } catch (Exception $e) {
        return $e->getMessage();
    }
};
for ($connections = []; $stream = @fopen('/dev/null', 'r');) {
    $connections[] = $stream;
}
while ($connections) {
    array_splice($connections, -3);
    $try();
}
// Each worker thread has a loop and standard streams in this process.
echo $open() < 40 + (PHP_ZTS ? 4 * 8 : 0) ? "few are open\n" : "descriptors leaked\n";
echo 'offloading now: ', $try(), "\n";
