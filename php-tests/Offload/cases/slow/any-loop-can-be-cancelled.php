<?php

// Every computing loop can be cancelled, and another task in the worker comes to no harm.
// environment: ASYNC_WORKERS=1 ASYNC_GRACE_MS=20000
$finally = new OxPHP\Shared\Counter();
$lock = new OxPHP\Shared\Mutex(0);
$loopEnded = new OxPHP\Shared\Channel(1);
$bystander = oxphp_async(function () use ($loopEnded) {
    $loopEnded->recv();
    return 'finished';
});
$started = new OxPHP\Shared\Channel(1);
$loop = oxphp_async(fn () => $lock->withLock(function () use ($finally, $started) {
    try {
        $seen = [];
        $started->send(true);
        for ($i = 0; $i < PHP_INT_MAX; $i++) {
            $key = "row:{$i}:x";          // A loop that starts with interpolation and makes no call.
            $seen[$i & 255] = $key;
        }
    } finally {
        $finally->add();
    }
}));
$started->recv();
try {
    oxphp_async_await($loop, 0.1);
} catch (OxPHP\Async\TimeoutException) {
}
while (Voltaic\stats()['oxphp_async_tasks_in_flight'] > 1) {
    Amp\delay(0.001);
}
$loopEnded->close();
try {
    echo 'bystander: ', oxphp_async_await($bystander), "\n";
} catch (Exception $e) {
    echo $e->getMessage(), "\n";
}
echo 'finally ran: ', $finally->get(), "\n";
try {
    echo 'mutex: ', $lock->withLock(fn () => 'usable'), "\n";
} catch (Exception $e) {
    echo $e::class, "\n";
}
