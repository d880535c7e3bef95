<?php

// When a task that runs an external command times out and its worker is killed, the command stops
// too, and does not carry on with its side effects in the background.
putenv('ASYNC_GRACE_MS=100');
$log = tempnam(sys_get_temp_dir(), 'case');
$command = sprintf('echo $$ > %1$s; sleep 30; echo ran on > %1$s', escapeshellarg($log));
$id = oxphp_async(static fn () => shell_exec($command));
while (!$shell = (int) file_get_contents($log)) {
    Amp\delay(0.001);
}
try {
    oxphp_async_await($id, 0.005);
} catch (OxPHP\Async\TimeoutException) {
    echo "timed out\n";
}
while (preg_match('/^State:\s+[^Z\s]/m', (string) @file_get_contents("/proc/$shell/status"))) {
    Amp\delay(0.01);
}
echo 'stranded: ', Voltaic\stats()['oxphp_async_tasks_stranded_total'], "\n";
echo file_get_contents($log) === "$shell\n" ? "the command was stopped\n" : "the command ran on\n";
unlink($log);
