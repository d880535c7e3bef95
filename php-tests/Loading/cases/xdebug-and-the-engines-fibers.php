<?php

// Beside Xdebug, with no PHP frame running: a user's Fiber starts, and so does the error handler's.
// options: -d zend_extension=xdebug -d xdebug.mode=develop

require getenv('AUTOLOAD');

use Revolt\EventLoop;

EventLoop::setErrorHandler(function (Throwable $error): void {
    echo $error->getMessage(), "\n";
});
EventLoop::queue((new Fiber(fn () => print("started\n")))->start(...));
EventLoop::queue(fn () => throw new Exception('handled'));
register_shutdown_function(EventLoop::run(...));
