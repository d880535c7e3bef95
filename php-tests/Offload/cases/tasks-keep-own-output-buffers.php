<?php

// Independent tasks that render with ob_start() and wait in the middle each get their own text,
// as they would on workers that run one task at a time.
$render = static function (string $user): string {
    ob_start();
    echo "<$user>";
    oxphp_sleep($user === 'a' ? 0.2 : 0.3);
    echo "</$user>";
    return ob_get_clean();
};
$ids = array_map(static fn ($user) => oxphp_async($render, $user), ['a', 'b', 'c', 'd']);
echo implode("\n", oxphp_async_await_all($ids)), "\n";
