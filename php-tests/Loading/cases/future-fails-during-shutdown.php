<?php

// A destructor fails a future at shutdown, after the future's own turn. Valgrind saw its freed exception being read.

require getenv('AUTOLOAD');

$deferred = new Amp\DeferredFuture();
$deferred->getFuture();
$failer = new Voltaic\Tests\Support\OnDestruct(function () use (&$deferred): void {
    $deferred->error(new Exception('error ' . getmypid()));
    echo "failed\n";
});
$kept = [$failer, $deferred];
