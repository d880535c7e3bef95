<?php

// When a task that runs an external command times out and its worker is killed, the command stops
// too, and does not carry on with its side effects in the background.
putenv('ASYNC_GRACE_MS=100');
$mark = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6));
$started = new OxPHP\Shared\Channel(1);
$id = oxphp_async(static function () use ($mark, $started) {
    $started->send(true);
    return shell_exec('sleep 1.5; touch ' . escapeshellarg($mark));
});
$started->recv();
try {
    oxphp_async_await($id, 0.2);
} catch (OxPHP\Async\TimeoutException) {
    echo "timed out\n";
}
Amp\delay(2);
echo 'stranded: ', Voltaic\stats()['oxphp_async_tasks_stranded_total'], "\n";
echo @unlink($mark) ? "the command ran on\n" : "the command was stopped\n";
