<?php

// A cancellation does not cut short a finally block that ends within the grace period.
$done = new OxPHP\Shared\Flag(false);
Voltaic\offload(fn () => 'warm')->await();
Voltaic\offload(function () use ($done): void {
    try {
        usleep(1000);
    } finally {
        usleep(400_000);
        $done->store(true);
    }
}, new Amp\TimeoutCancellation(0.2))->ignore();
Amp\delay(1);
echo $done->load() ? "clean-up finished\n" : "clean-up was cut short\n";
