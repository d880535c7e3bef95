<?php

// Tasks that each leave a little behind in their worker (a library's static cache) all succeed:
// the worker is replaced between tasks before it reaches memory_limit.
// options: -d memory_limit=32M
function convert(int $n): int
{
    static $cache = [];
    $cache[$n] = str_repeat('x', 400_000);
    return $n;
}
$failed = 0;
for ($n = 0; $n < 400; $n++) {
    try {
        oxphp_async_await(oxphp_async(static fn () => convert($n)));
    } catch (OxPHP\Async\AsyncException) {
        $failed++;
    }
}
echo "failed: $failed\n";
