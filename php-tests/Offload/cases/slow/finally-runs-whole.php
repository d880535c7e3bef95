<?php

// A cancellation does not cut short a finally block that ends within the grace period.
// environment: ASYNC_GRACE_MS=20000
$done = new OxPHP\Shared\Flag(false);
$cleaningUp = new OxPHP\Shared\Channel(1);
$timeout = new Amp\DeferredCancellation();
Voltaic\offload(function () use ($done, $cleaningUp): void {
    try {
        usleep(1000);
    } finally {
        $cleaningUp->send(true);
        usleep(400_000);
        $done->store(true);
    }
}, $timeout->getCancellation())->ignore();
$cleaningUp->recv();
$timeout->cancel();
while (Voltaic\stats()['oxphp_async_tasks_in_flight']) {
    Amp\delay(0.01);
}
echo $done->load() ? "clean-up finished\n" : "clean-up was cut short\n";
