<?php

// A Mutex works where PHP cannot switch fibers, also when a worker happens to hold it.
$mutex = new OxPHP\Shared\Mutex(0);
$held = new OxPHP\Shared\Flag(false);
$id = oxphp_async(fn () => $mutex->withLock(function () use ($held): void {
    $held->store(true);
    usleep(200_000);
}));
while (!$held->load()) {
    usleep(1000);
}
new class ($mutex) {
    public function __construct(private $mutex)
    {
    }
    public function __destruct()
    {
        echo $this->mutex->withLock(fn () => 'locked'), "\n";
    }
};
oxphp_async_await($id);
