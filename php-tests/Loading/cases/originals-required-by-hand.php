<?php

// Files of the originals can be required by hand, even twice, and the program still runs natively.

require getenv('AUTOLOAD');

$source = dirname(getenv('AUTOLOAD')) . '/amphp/amp/src';
require "$source/functions.php";
require "$source/Future.php";
require "$source/Future.php";

echo Amp\async(fn () => Amp\delay(0) ?? Revolt\EventLoop::getDriver()::class)->await(), "\n";
