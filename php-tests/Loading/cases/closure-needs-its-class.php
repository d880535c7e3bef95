<?php

// A worker cannot load a class from eval(), and must say so however the closure uses the class's static property.

$uses = [
    '1 + 1',
    'self::$count',
    'self::$count++',
    'self::$count--',
    '++self::$count',
    '--static::$count',
    'self::$count += 2',
    'self::$count = &$other',
    'self::$count ?? 0',
    'isset(self::$count)',
    '$later(self::$count)',
    'function () { unset(self::$count[0]); }',
    'function () { unset(self::$count); }',
];
foreach ($uses as $i => $use) {
    eval("class Counter$i { static \$count = 0; static function task() { return static fn () => $use; } }");
    try {
        oxphp_async_await(oxphp_async(("Counter$i")::task()));
        echo "$use: ran\n";
    } catch (Throwable $error) {
        $message = $error->getMessage();
        echo "$use: ", str_contains($message, "Counter$i") ? 'names the class' : $message, "\n";
    }
}
