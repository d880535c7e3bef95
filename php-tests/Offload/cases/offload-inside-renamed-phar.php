<?php

// A tool packed as a phar can offload work that uses its own classes and files, also when it is installed under a name
// without ".phar".

$php = static fn (string ...$args) => passthru(implode(' ', array_map(
    'escapeshellarg',
    [PHP_BINARY, '-d', 'phar.readonly=0', ...$args],
)) . ' 2>&1');
if (($argv[1] ?? '') === 'build') {
    $phar = new Phar("$argv[2]/tool.phar");
    $phar['src/Greeter.php'] = '<?php class Greeter { static function hi() { return "hello"; } }';
    $phar['main.php'] = '<?php
        $work = static function () { require_once __DIR__ . "/src/Greeter.php"; return Greeter::hi(); };
        echo oxphp_async_await(oxphp_async($work)), "\n";';
    $phar->setStub('<?php Phar::mapPhar("tool.phar"); require "phar://tool.phar/main.php"; __HALT_COMPILER();');
    exit(0);
}
mkdir($dir = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6)));
$php(__FILE__, 'build', $dir);
$php("$dir/tool.phar");
rename("$dir/tool.phar", "$dir/tool");
$php("$dir/tool");
exec('rm -r ' . escapeshellarg($dir));
