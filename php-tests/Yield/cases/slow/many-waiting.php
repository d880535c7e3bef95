<?php

// needs: posix
// Thousands of calls wait at once, on descriptors far above select()'s limit.

require __DIR__ . '/../../helpers.php';

$limit = posix_getrlimit()['hard openfiles'];
posix_setrlimit(POSIX_RLIMIT_NOFILE, $limit, $limit);
$count = getenv('LD_PRELOAD') || getenv('VOLTAIC_TEST_WRAPPER') ? 600 : min(5000, intdiv($limit, 2) - 50);
$pairs = array_map(fn () => socket_pair(), range(1, $count));
$all = started(fn () => each_of($count, fn (int $i) => (int) fgets($pairs[$i][0])));
Amp\delay(0);
$waiting = array_filter(Voltaic\coroutines(), fn (array $it) => ($it['stack'][0]['function'] ?? null) === 'fgets');
foreach (array_reverse($pairs, true) as $i => [, $far]) {
    fwrite($far, "$i\n");
}
show('all waited, and each got its own line', count($waiting) === $count, $all->await() === range(0, $count - 1));
