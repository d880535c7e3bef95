<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

/** A directory that is removed, with its contents, when this object dies. */
final class TemporaryDirectory
{
    public readonly string $path;
    private readonly int $owner;

    public function __construct()
    {
        $this->path = sys_get_temp_dir() . '/voltaic-test-' . bin2hex(random_bytes(6));
        $this->owner = getmypid();
        mkdir($this->path);
    }

    /** Returns the path of the file. */
    public function write(string $name, string $contents): string
    {
        $file = "$this->path/$name";
        is_dir(dirname($file)) || mkdir(dirname($file), recursive: true);
        file_put_contents($file, $contents);
        touch($file, time() - 60); // Opcache leaves files alone that were written just now.
        return $file;
    }

    public function __destruct()
    {
        if ($this->owner !== getmypid()) {
            return;
        }
        $entries = new \RecursiveDirectoryIterator($this->path, \FilesystemIterator::SKIP_DOTS);
        foreach (new \RecursiveIteratorIterator($entries, \RecursiveIteratorIterator::CHILD_FIRST) as $path => $entry) {
            $entry->isDir() && !$entry->isLink() ? rmdir($path) : unlink($path);
        }
        rmdir($this->path);
    }
}
