<?php

// Ordinary values (a date, decoded JSON, a case of an enum that the worker can load, a callback) can be
// given to a task and returned from it.
$file = tempnam(sys_get_temp_dir(), 'case');
file_put_contents($file, '<?php enum Suit: string { case Hearts = "h"; }');
require $file;
putenv('ASYNC_WORKERS=1');
oxphp_async_await(oxphp_async(static function () use ($file): void {
    require_once $file;
}));

$values = ['date' => new DateTimeImmutable('2020-02-03 UTC'), 'json' => json_decode('{"a":1}'), 'enum' => Suit::Hearts];
foreach ($values as $name => $value) {
    try {
        echo "$name: ", Voltaic\offload(static fn () => $value)->await() == $value ? 'equal' : 'different', "\n";
    } catch (Throwable $e) {
        echo $e->getMessage(), "\n";
    }
}
$double = static fn (int $n): int => 2 * $n;
try {
    echo 'callback: ', Voltaic\offload(static fn () => $double(21))->await(), "\n";
} catch (Throwable $e) {
    echo $e->getMessage(), "\n";
}
unlink($file);
