<?php

// A server that starts as root, runs a start-up task and then drops to another user runs later tasks
// as that user, or refuses them. A umask that it sets holds for the files that they create.

oxphp_async_await(oxphp_async(static fn () => 'warm'));
umask(0077);
$mask = oxphp_async_await(oxphp_async(static fn () => umask()));
printf("umask %04o\n", $mask);

posix_getuid() === 0 && posix_setuid(65534);
try {
    $same = oxphp_async_await(oxphp_async(static fn () => posix_geteuid())) === posix_geteuid();
} catch (OxPHP\Async\AsyncException) {
    $same = true;
}
echo $same ? "no task ran as the old user\n" : "a task ran as the old user\n";
