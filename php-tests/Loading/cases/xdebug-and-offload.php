<?php

// Tasks run beside Xdebug.
// options: -d zend_extension=xdebug -d xdebug.mode=develop,coverage
echo oxphp_async_await(oxphp_async(fn () => 'ok'), 5), "\n";
