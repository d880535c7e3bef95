<?php

// What a task leaves to be written at the end (by a shutdown function, by the destructor of a
// long-lived object, or in an open compressed stream) is written when the program ends normally.
if (($argv[1] ?? '') === 'child') {
    $dir = $argv[2];
    file_put_contents("$dir/Log.php", '<?php final class Log { public array $lines = [];
        public function __construct(private string $path) {}
        public function __destruct() { file_put_contents($this->path, implode($this->lines)); } }');
    $work = static function () use ($dir): void {
        register_shutdown_function(static fn () => file_put_contents("$dir/shutdown", 'saved'));
        require_once "$dir/Log.php";
        $GLOBALS['log'] ??= new Log("$dir/destructor");
        $GLOBALS['log']->lines[] = 'saved';
        $GLOBALS['gz'] ??= gzopen("$dir/stream", 'w');
        gzwrite($GLOBALS['gz'], 'saved');
    };
    $argv[3] === 'direct' ? $work() : oxphp_async_await(oxphp_async($work));
    exit(0);
}
foreach (['direct', 'task'] as $how) {
    mkdir($dir = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6)));
    passthru(implode(' ', array_map('escapeshellarg', [PHP_BINARY, __FILE__, 'child', $dir, $how])));
    foreach (['shutdown', 'destructor', 'stream'] as $name) {
        echo "$how, $name: ", @file_get_contents("compress.zlib://$dir/$name") ?: 'lost', "\n";
    }
    exec('rm -r ' . escapeshellarg($dir));
}
