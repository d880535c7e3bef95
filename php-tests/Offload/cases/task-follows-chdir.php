<?php

// A relative path in a task names the same file as in its caller, also after the caller has moved
// to another directory.
$root = sys_get_temp_dir() . '/case-' . bin2hex(random_bytes(6));
foreach (['first', 'second'] as $project) {
    mkdir("$root/$project", 0700, true);
    file_put_contents("$root/$project/name.txt", $project);
}
foreach (['first', 'second'] as $project) {
    chdir("$root/$project");
    $name = oxphp_async_await(oxphp_async(static fn () => file_get_contents('name.txt')));
    echo "in $project the task read $name\n";
}
chdir('/');
exec('rm -r ' . escapeshellarg($root));
