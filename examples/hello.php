<?php

// Three coroutines wait at the same time, so the script takes as long as the slowest.
// Usage: tools/run examples/hello.php

declare(strict_types=1);

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

$greet = static function (string $name, float $seconds): string {
    delay($seconds);
    echo "Hello from the $name coroutine\n";

    return $name;
};

$names = await([
    async($greet, 'slow', 0.3),
    async($greet, 'steady', 0.2),
    async($greet, 'quick', 0.1),
]);

printf("%d coroutines finished on %s\n", count($names), Revolt\EventLoop::getDriver()::class);
