<?php

// environment: ASYNC_WORKERS=1
// options: -d opcache.enable_cli=1
// The main script has a few functions; a task requires a file of functions (as Composer's "files" do).
// phpcs:disable
function a() {} function b() {} function c() {} function d() {} function e() {}
function f() {} function g() {} function h() {} function i() {} function j() {}
// phpcs:enable

$have = count(get_defined_functions()['internal']);
$n = 2 ** (int) ceil(log($have + 30, 2)) - $have - 15; // just enough to fill the engine's function table
$file = sys_get_temp_dir() . '/voltaic_helpers_' . getmypid() . '.php';
$declarations = array_map(fn ($k) => "function helper$k() { return $k; }", range(1, $n));
file_put_contents($file, "<?php\n" . implode("\n", $declarations));
touch($file, time() - 60);
$task = function () use ($file, $n) {
    require_once $file;
    return count(array_filter(range(1, $n), fn ($k) => function_exists("helper$k")));
};
try {
    echo "first worker misses ", $n - oxphp_async_await(oxphp_async($task)), "\n";
    try {
        oxphp_async_await(oxphp_async(fn () => @trigger_error('replace this worker', E_USER_ERROR)));
    } catch (Exception) {
    }
    echo "next worker misses ", $n - oxphp_async_await(oxphp_async($task)), "\n";
} catch (Throwable $e) {
    echo $e->getMessage(), "\n";
}
unlink($file);
