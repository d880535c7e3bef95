<?php

// systemd sends SIGTERM to every process of a unit. An application that traps it can still drain its tasks.

if (!isset($argv[1])) {
    $child = proc_open(['setsid', PHP_BINARY, __FILE__, 'child'], [1 => ['pipe', 'w']], $pipes);
    fgets($pipes[1]);
    $session = proc_get_status($child)['pid'];
    foreach (glob('/proc/[0-9]*') as $path) {
        posix_getsid($pid = (int) basename($path)) === $session && posix_kill($pid, SIGTERM);
    }
    echo stream_get_contents($pipes[1]);
    exit(proc_close($child));
}
$draining = new OxPHP\Shared\Flag();
Revolt\EventLoop::unreference(Revolt\EventLoop::onSignal(SIGTERM, function () use ($draining): void {
    echo "draining\n";
    Revolt\EventLoop::delay(0.05, fn () => $draining->store(true));
}));
$started = new OxPHP\Shared\Channel(1);
// From the loop, which traps the signal only once it runs.
Revolt\EventLoop::defer(function () use ($started): void {
    $started->recv();
    echo "running\n";
});
try {
    echo Voltaic\offload(function () use ($started, $draining): string {
        $started->send(true);
        while (!$draining->load()) {
            oxphp_usleep(1000);
        }
        return 'finished';
    })->await(), "\n";
    echo Voltaic\offload(fn () => 'next task ran')->await(), "\n";
} catch (Throwable $e) {
    echo $e->getMessage(), "\n";
}
