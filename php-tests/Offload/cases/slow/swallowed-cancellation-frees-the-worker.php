<?php

// A retry loop that catches its cancellation does not keep its worker for ever.
// environment: ASYNC_WORKERS=1
$started = new OxPHP\Shared\Channel(1);
$retry = function () use ($started) {
    while (true) {
        try {
            $started->close();
            usleep(20_000); // Stands for a blocking connect() to a database that is down.
            throw new RuntimeException('connection refused');
        } catch (Exception) {
        }
    }
};
$id = oxphp_async($retry);
$started->recv();
try {
    oxphp_async_await($id, 0.005);
} catch (OxPHP\Async\TimeoutException) {
}
$patience = 6 * (getenv('VOLTAIC_TEST_TIME_SCALE') ?: 1); // Three times the grace period.
try {
    echo oxphp_async_await(oxphp_async(fn () => 'the pool works'), $patience), "\n";
} catch (Exception $e) {
    echo $e->getMessage(), '; stranded=', Voltaic\stats()['oxphp_async_tasks_stranded_total'], "\n";
}
