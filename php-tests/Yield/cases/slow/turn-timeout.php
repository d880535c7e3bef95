<?php

// options: default_socket_timeout=1
// A coroutine does not wait for ever behind one that never lets go.

require __DIR__ . '/../../helpers.php';

[$near, $far] = socket_pair();
stream_set_timeout($near, FOR_EVER);
$reader = started(fn () => fgets($near));
show('the writer', started(fn () => fwrite($near, 'x'))->await());
fwrite($far, "line\n");
show('the reader', $reader->await());
