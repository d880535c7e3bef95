<?php

// An Amp that is newer than ours works whole, or the error names Voltaic. "Call to undefined method" is neither.
$vendor = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6));
exec('cp -rL ' . escapeshellarg(dirname(getenv('AUTOLOAD'))) . ' ' . escapeshellarg($vendor));
$edit = fn (string $file, string $from, string $to) =>
    file_put_contents("$vendor/$file", str_replace($from, $to, file_get_contents("$vendor/$file")));
$added = 'public function isPending(): bool { return !$this->isComplete(); }';
$edit('amphp/amp/src/Future.php', 'public function isComplete(', "$added public function isComplete(");
$edit('composer/installed.php', '3.1.3', '3.2.0');
try {
    require "$vendor/autoload.php";
    echo Amp\async(fn () => 1)->isPending() ? 'ok' : 'wrong', "\n";
} catch (Error $e) {
    echo stripos($e->getMessage(), 'voltaic') !== false ? 'ok' : $e->getMessage(), "\n";
}
exec('rm -r ' . escapeshellarg($vendor));
