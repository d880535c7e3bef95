<?php

// environment: ASYNC_WORKERS=4
// A busy server is at its descriptor limit when it first offloads. Connections then close, a few at a time.

$count = fn () => count(array_filter(range(0, 255), fn ($fd) => @readlink("/proc/self/fd/$fd")));
$inherited = $count();
$open = fn () => $count() - $inherited;
$try = function () {
    try {
        return oxphp_async_await(oxphp_async(fn () => 'works'));
    } catch (Exception $e) {
        return $e->getMessage();
    }
};
if (isset($argv[1])) {
    // A result that is there before it is awaited would leave the loop's descriptors unopened.
    $awaited = new OxPHP\Shared\Channel(1);
    Amp\async($awaited->close(...));
    oxphp_async_await(oxphp_async(fn () => $awaited->recv()->isOk()));
    exit($try() === 'works' ? (string) $open() : 1);
}
$afterCleanStart = (int) shell_exec(implode(' ', array_map('escapeshellarg', [PHP_BINARY, __FILE__, 'clean'])));

$hard = posix_getrlimit()['hard openfiles'];
posix_setrlimit(POSIX_RLIMIT_NOFILE, 256, $hard === 'unlimited' ? POSIX_RLIMIT_INFINITY : $hard);
for ($connections = []; $stream = @fopen('/dev/null', 'r');) {
    $connections[] = $stream;
}
while ($connections) {
    array_splice($connections, -3);
    $try();
}
// Worker threads open their loops in this process, whenever they get to it.
$most = PHP_ZTS ? $afterCleanStart + 4 * 8 : min($afterCleanStart, 35);
echo $open() <= $most ? "few are open\n" : "descriptors leaked\n";
echo 'offloading now: ', $try(), "\n";
