<?php

// Timeouts of code that the tracing JIT has compiled leave the pool working.
// environment: ASYNC_WORKERS=1 ASYNC_GRACE_MS=20000
// options: -d opcache.enable=1 -d opcache.enable_cli=1 -d opcache.jit=tracing -d opcache.jit_buffer_size=64M
$file = tempnam(sys_get_temp_dir(), 'hot');
file_put_contents($file, '<?php final class Hot { static function run() {
    $list = new ArrayObject([1]);
    for ($i = 0; ; $i++) { $maybe = $i & 1 ? null : $list; $row = [$i, $maybe?->count()]; }
} }');
touch($file, time() - 60);
for ($round = 1; $round <= 40; $round++) {
    try {
        oxphp_async_await(oxphp_async(function () use ($file) {
            require_once $file;
            Hot::run();
        }), 0.01);
    } catch (OxPHP\Async\TimeoutException) {
    } catch (Exception $e) {
        echo "round $round: ", $e->getMessage(), "\n";
    }
    try {
        oxphp_async_await(oxphp_async(fn () => 1));
    } catch (Exception $e) {
        echo "after timeout $round: ", $e->getMessage(), "\n";
        break;
    }
}
echo $round > 40 && Voltaic\stats()['oxphp_async_tasks_stranded_total'] === 0 ? "ok\n" : '';
unlink($file);
