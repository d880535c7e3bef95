<?php

// Literals and arrays mean the same in a task.
$file = tempnam(sys_get_temp_dir(), 'bag');
file_put_contents($file, '<?php class Bag implements ArrayAccess {
    function offsetGet(mixed $k): mixed { return get_debug_type($k); }
    function offsetExists(mixed $k): bool { return true; }
    function offsetSet(mixed $k, mixed $v): void {} function offsetUnset(mixed $k): void {} }');
$list = [1, 2, 3];
unset($list[2]);
$f = function () use ($file, $list) {
    require_once $file;
    $list[] = 'new';
    return ['type of "404"' => (new Bag())["404"], 'appended at' => array_key_last($list)];
};
echo 'here:   ', json_encode($f()), "\nworker: ", json_encode(oxphp_async_await(oxphp_async($f))), "\n";
unlink($file);
