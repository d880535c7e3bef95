<?php

// Exiting while a pool waits in a callback prints nothing. PHP 8.5 shows a deprecation.
// options: -d error_reporting=-1 -d display_errors=1
$pool = new Async\Pool(fn () => new stdClass(), beforeRelease: fn () => Amp\delay(10));
Amp\async(fn () => $pool->with(fn () => throw new LogicException('query failed')));
Amp\delay(0.01);
echo "done\n";
