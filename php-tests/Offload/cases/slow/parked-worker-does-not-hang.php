<?php

// A task parked in recv() does not keep a finished script alive. And a script that waits on a channel
// whose only producer has failed gets an error, as it does without workers, rather than hanging.
if (isset($argv[1])) {
    $channel = new OxPHP\Shared\Channel(1);
    if ($argv[1] === 'script ends') {
        $parked = new OxPHP\Shared\Channel(1);
        oxphp_async(static function () use ($channel, $parked): void {
            Amp\async($parked->close(...));
            $channel->recv();
        });
        $parked->recv();
        exit(0);
    }
    $producer = static function () use ($channel): void {
        throw new RuntimeException('cannot open input');
    };
    $argv[1] === 'coroutine producer fails' ? Amp\async($producer)->ignore() : oxphp_async($producer);
    try {
        $channel->recv();
    } catch (Throwable) {
    }
    exit(0);
}
$patience = 1000 * (getenv('VOLTAIC_TEST_TIME_SCALE') ?: 1);
foreach (['script ends', 'coroutine producer fails', 'task producer fails'] as $mode) {
    $child = proc_open([PHP_BINARY, __FILE__, $mode], [], $pipes);
    for ($i = 0; ($running = proc_get_status($child)['running']) && $i < $patience; $i++) {
        usleep(10_000);
    }
    $running && proc_terminate($child, 9);
    proc_close($child);
    echo "$mode: ", $running ? 'hangs' : 'ends', "\n";
}
