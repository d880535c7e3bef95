<?php

// A chain of 50,000 derived futures can be completed, or dropped while still pending, inside a
// task without overflowing the native stack.

ini_set('memory_limit', '-1');

Amp\async(function (): void {
    foreach (['completed', 'dropped'] as $fate) {
        $deferred = new Amp\DeferredFuture();
        $future = $deferred->getFuture();
        $step = fn (int $n): int => $n + 1;
        for ($i = 0; $i < 50000; $i++) {
            $future = $future->map($step);
        }
        if ($fate === 'completed') {
            $deferred->complete(0);
            echo 'result ', $future->await(), "\n";
        }
        unset($future, $deferred);
        echo "$fate chain freed\n";
    }
})->await();
