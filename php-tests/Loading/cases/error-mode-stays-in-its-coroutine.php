<?php

// SplFileObject's constructor turns warnings into exceptions. While it waits, other coroutines still get warnings.

require getenv('AUTOLOAD');

stream_wrapper_register('slow', (new class {
    public $context;

    public function __call(string $method, array $arguments): bool
    {
        Amp\delay(0);
        return false;
    }
})::class);
set_error_handler(fn () => true);

function warn(string $who): void
{
    try {
        hex2bin('odd');
        echo "$who got a warning\n";
    } catch (RuntimeException) {
        echo "$who got an exception\n";
    }
}

$open = function (): void {
    try {
        new SplFileObject('slow://file');
    } catch (RuntimeException $exception) {
        echo str_contains($exception->getMessage(), 'Failed to open') ? "its own warning became an exception\n" : '';
    }
    warn('afterwards, the opener');
};
foreach ([Amp\async(...), fn (Closure $task) => (new Fiber($task))->start(), fn (Closure $task) => $task()] as $start) {
    Revolt\EventLoop::repeat(0, function (string $id): void {
        Revolt\EventLoop::cancel($id);
        warn('meanwhile, another');
    });
    $start($open);
    Revolt\EventLoop::run();
}
