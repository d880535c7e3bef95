<?php

// needs: pcntl posix
// Child processes, their pipes and file locks.

use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

$runners = [
    'shell_exec' => fn (string $wait, int $i) => trim(shell_exec("$wait; echo $i")),
    'exec' => fn (string $wait, int $i) => exec("$wait; echo a; exit $i", $lines, $code) && $lines ? $code : null,
    'pclose' => fn (string $wait, int $i) => pclose(popen("$wait; exit $i", 'w')),
    'proc_close' => fn (string $wait, int $i) => proc_close(proc_open("$wait; exit $i", [], $pipes)),
];
foreach ($runners as $label => $run) {
    $lock = tempnam(sys_get_temp_dir(), 'yield');
    Revolt\EventLoop::defer(fn () => unlink($lock) ? null : exit(1));
    together($label, fn (int $i) => $run("while [ -e $lock ]; do sleep 0.01; done", $i), 3);
}

$cat = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
$writer = started(fn () => [fwrite($pipes[0], str_repeat('x', 1 << 20)), fclose($pipes[0])]);
show('both pipes at once', strlen(yielding(fn () => stream_get_contents($pipes[1]))), $writer->await());
proc_close($cat);

$cat = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
$reader = started(fn () => fgets($pipes[1]));
show('proc_close under a reader', yielding(fn () => proc_close($cat)), $reader->await());
$cat = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
$reader = started(fn () => fgets($pipes[1]));
$cat = null;
show('dropped under a reader', $reader->await());

$file = tempnam(sys_get_temp_dir(), 'yield');
$source = new Amp\DeferredCancellation();
$sleep = fn () => shell_exec("echo $$ >$file; exec sleep 100");
$command = started(fn () => yielding($sleep, $source->getCancellation()));
while (!$pid = (int) file_get_contents($file)) {
    Amp\delay(0.001);
}
$source->cancel();
show('a cancelled command', $command->await());
while (posix_kill($pid, 0)) {
    Amp\delay(0.001);
}
echo "it has been ended and reaped\n";

$child = proc_open(['cat'], [['pipe', 'r']], $pipes);
$pid = proc_get_status($child)['pid'];
$waiter = started(fn () => pcntl_waitpid($pid, $status) === $pid && pcntl_wifexited($status));
fclose($pipes[0]);
show('pcntl_waitpid', $waiter->await());

flock($lock = fopen($file, 'r'), LOCK_EX);
show('a cancelled flock', cancelled(fn () => flock(fopen($file, 'r'), LOCK_EX)));
$reader = started(fn () => flock(fopen($file, 'r'), LOCK_SH));
$writer = started(fn () => file_put_contents($file, 'a', LOCK_EX));
flock($lock, LOCK_UN);
show('flock', $reader->await(), $writer->await());
unlink($file);
