<?php

// exit() unwinds the calls that wait: finally blocks run, catch blocks do not, and nothing is reported.

require __DIR__ . '/../helpers.php';

[$near, $far] = socket_pair();
foreach ([fn () => sleep(FOR_EVER), fn () => fgets($near), fn () => fgets($near)] as $call) {
    Voltaic\yielding(fn () => Amp\async(function () use ($call): void {
        try {
            $call();
            echo "returned\n";
        } catch (Throwable) {
            echo "caught\n";
        } finally {
            echo "finally\n";
        }
    }));
}
register_shutdown_function(fn () => show('a shutdown function', outcome(fn () => fgets($near))));
Revolt\EventLoop::defer(fn () => exit(0));
Voltaic\yielding(fn () => fgets($far));
echo "not reached\n";
