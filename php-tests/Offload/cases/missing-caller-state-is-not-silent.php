<?php

// A task that depends on the caller's constants or globals either sees them or fails with an error.
// It must not quietly take the other branch.
namespace App;

define('DRY_RUN', true);
const PHP_EOL = "\r\n";
$rate = 3;
function price(int $n): int
{
    global $rate;
    return $n * $rate;
}

foreach (
    [
    'defined()' => static fn () => defined('DRY_RUN') ? 'pretend' : 'delete',
    'namespaced constant' => static fn () => 'line' . PHP_EOL,
    'global in a function' => static fn () => price(7),
    ] as $name => $work
) {
    try {
        $result = oxphp_async_await(oxphp_async($work));
        $verdict = $result === $work() ? 'ok' : json_encode($result) . ' instead of ' . json_encode($work());
    } catch (\OxPHP\Async\AsyncException) {
        $verdict = 'ok';
    }
    echo "$name: $verdict\n";
}
