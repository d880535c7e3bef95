<?php

// options: voltaic.yielding=1 voltaic.async_workers=1
// With the setting, the tasks of one worker yield to each other.

$order = new OxPHP\Shared\Counter();
$waiting = oxphp_async(static function (OxPHP\Shared\Counter $order): string {
    $order->add(1);
    while ($order->get() < 2) {
        usleep(1000);
    }
    return 'the first task saw the second';
}, $order);
while ($order->get() < 1) {
    usleep(1000);
}
oxphp_async_await(oxphp_async(static fn (OxPHP\Shared\Counter $order) => $order->add(1), $order));
echo oxphp_async_await($waiting), "\n";
