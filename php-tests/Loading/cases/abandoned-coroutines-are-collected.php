<?php

// Abandoned coroutines are collected. None is on PHP before 8.2.24, nor on early 8.3 releases.
require getenv('AUTOLOAD');

$unwound = 0;
for ($i = 0; $i < 5000; $i++) {
    Amp\async(function () use (&$unwound): void {
        try {
            (new Amp\DeferredFuture())->getFuture()->await();
        } finally {
            $unwound++;
        }
    })->ignore();
}
Revolt\EventLoop::run();
gc_collect_cycles();
echo "$unwound unwound\n";
