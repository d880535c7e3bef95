<?php

// options: error_reporting=0
// A fatal error unwinds nothing. Shutdown functions still run, and are kept off the connections that were in use.

require __DIR__ . '/../helpers.php';

[$near, $far] = socket_pair();
[$own, $peer] = socket_pair();
started(fn () => fgets($near));
started(fn () => fgets($near));
started(fn () => sleep(FOR_EVER));
register_shutdown_function(function () use ($near, $far, $own): void {
    show("{main}'s own stream", outcome(fn () => fgets($own)));
    show('a busy stream', outcome(fn () => fgets($near)));
    show('an idle one', fwrite($far, 'x'), Voltaic\yielding(fn () => usleep(1)), fclose($near));
    exit(0);
});
Amp\async(fn () => eval('class Twice {} class Twice {}'));
Voltaic\yielding(fn () => fgets($own));
