<?php

// SHARED_MAX_BYTES bounds the memory that is really used, and freed memory serves values of other sizes.
// environment: SHARED_MAX_BYTES=64M
function verdict(): string
{
    preg_match('/RssShmem:\s+(\d+)/', file_get_contents('/proc/self/status'), $match);
    return $match[1] < 128 * 1024 ? 'bounded' : intdiv((int) $match[1], 1024) . ' MiB';
}
$map = new OxPHP\Shared\Map();
try {
    for ($i = 0; $i < 300; $i++) {
        $map->set($i, str_repeat('x', 1_000_000));
    }
} catch (OxPHP\Shared\CapacityException) {
}
echo 'one Map: ', verdict(), "\n";
$map->clear();

for ($size = 1000; $size < 30_000; $size = (int) ($size * 1.25)) {
    for ($i = 0; $i * $size < 30e6; $i++) {
        $map->set($i, str_repeat('x', $size));
    }
    $map->clear();
}
echo 'drifting sizes: ', verdict(), "\n";
