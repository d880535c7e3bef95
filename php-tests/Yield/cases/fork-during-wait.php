<?php

// needs: pcntl
// A forked child that ends leaves its parent's connections alone.

require __DIR__ . '/../helpers.php';

[$near, $far] = socket_pair();
$reader = started(fn () => fgets($near));
$pid = pcntl_fork();
$pid || exit(0);
pcntl_waitpid($pid, $status);
fwrite($far, "reply\n");
show('the parent', $status, $reader->await());
