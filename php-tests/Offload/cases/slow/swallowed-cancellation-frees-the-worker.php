<?php

// A retry loop that catches its cancellation does not keep its worker for ever.
// environment: ASYNC_WORKERS=1
$retry = function () {
    while (true) {
        try {
            usleep(20_000); // Stands for a blocking connect() to a database that is down.
            throw new RuntimeException('connection refused');
        } catch (Exception) {
        }
    }
};
try {
    oxphp_async_await(oxphp_async($retry), 0.3);
} catch (OxPHP\Async\TimeoutException) {
}
try {
    echo oxphp_async_await(oxphp_async(fn () => 'the pool works'), 6), "\n"; // Three times the grace period.
} catch (Exception $e) {
    echo $e->getMessage(), '; stranded=', Voltaic\stats()['oxphp_async_tasks_stranded_total'], "\n";
}
