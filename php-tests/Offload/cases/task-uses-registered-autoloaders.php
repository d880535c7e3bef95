<?php

// A task finds the classes that its caller can autoload: through a path that was added to Composer's
// loader at run time, and through a framework's own autoloader.
$loader = require getenv('AUTOLOAD');
mkdir($dir = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6)));
file_put_contents("$dir/Hook.php", '<?php namespace Plugin; class Hook { const NAME = "plugin"; }');
file_put_contents("$dir/Legacy.php", '<?php class Legacy { const NAME = "framework"; }');
$loader->addPsr4('Plugin\\', $dir);
spl_autoload_register(static fn (string $class) => $class === 'Legacy' && require "$dir/Legacy.php");

foreach ([static fn () => Plugin\Hook::NAME, static fn () => Legacy::NAME] as $work) {
    try {
        echo oxphp_async_await(oxphp_async($work)), "\n";
    } catch (Throwable $e) {
        echo $e->getMessage(), "\n";
    }
}
exec('rm -r ' . escapeshellarg($dir));
