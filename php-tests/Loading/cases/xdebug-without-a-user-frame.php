<?php

// Beside Xdebug, a fiber can start while no PHP frame is running.
// options: -d zend_extension=xdebug -d xdebug.mode=develop
require getenv('AUTOLOAD');

Revolt\EventLoop::defer(function (): void {
    echo "ran\n";
});
register_shutdown_function(Revolt\EventLoop::run(...));
