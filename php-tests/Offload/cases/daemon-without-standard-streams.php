<?php

// A daemon that has closed its standard streams and reopened them on a log can offload: tasks run, and
// what they print goes to that log, whether the workers started before or after.

if (isset($argv[1])) {
    if ($argv[1] === 'before') {
        // Both workers run a task: a thread that is still starting could take a descriptor's number as it comes free.
        $running = new OxPHP\Shared\Counter();
        $meet = static function () use ($running): void {
            for ($running->add(); $running->get() < 2;) {
                usleep(1000);
            }
        };
        oxphp_async_await_all([oxphp_async($meet), oxphp_async($meet)]);
    }
    fclose(STDIN);
    fclose(STDOUT);
    fclose(STDERR);
    $keep = [fopen('/dev/null', 'r'), fopen($argv[2], 'a'), fopen($argv[2], 'a')];
    try {
        $result = oxphp_async_await(oxphp_async(static function (): string {
            echo 'printed ';
            return 'returned';
        }));
        $result .= oxphp_async_await(oxphp_async(static fn () => ' twice'));
    } catch (Throwable $e) {
        $result = $e->getMessage();
    }
    file_put_contents($argv[2], $result, FILE_APPEND);
    exit(0);
}
foreach (['after', 'before'] as $mode) {
    $log = tempnam(sys_get_temp_dir(), 'case');
    shell_exec(implode(' ', array_map('escapeshellarg', [PHP_BINARY, __FILE__, $mode, $log])));
    echo "$mode: ", file_get_contents($log), "\n";
    unlink($log);
}
