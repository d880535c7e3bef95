<?php

// Libraries that support both Amps choose by asking what exists. Needs Debian's php-amphp-amp.
// options: -d include_path=/usr/share/php

require 'Amp/functions.php';
require 'Amp/Internal/functions.php';
require 'Amp/autoload.php';
echo json_encode([function_exists('Amp\async'), class_exists('Amp\Future'), class_exists('Revolt\EventLoop')]), "\n";
