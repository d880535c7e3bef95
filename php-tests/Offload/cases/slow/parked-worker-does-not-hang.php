<?php

// A task parked in recv() does not keep a finished script alive. And a script that waits on a channel
// whose only producer has failed gets an error, as it does without workers, rather than hanging.
if (isset($argv[1])) {
    $channel = new OxPHP\Shared\Channel(1);
    if ($argv[1] === 'script ends') {
        oxphp_async(static fn () => $channel->recv()->isOk());
        Amp\delay(0.1);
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
foreach (['script ends', 'coroutine producer fails', 'task producer fails'] as $mode) {
    $child = proc_open([PHP_BINARY, __FILE__, $mode], [], $pipes);
    for ($i = 0; ($running = proc_get_status($child)['running']) && $i < 1000; $i++) {
        usleep(10_000);
    }
    $running && proc_terminate($child, 9);
    proc_close($child);
    echo "$mode: ", $running ? 'hangs' : 'ends', "\n";
}
