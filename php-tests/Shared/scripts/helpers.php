<?php

declare(strict_types=1);

function expect(mixed $wanted, mixed $actual): void
{
    if ($wanted !== $actual) {
        throw new LogicException('Expected ' . json_encode($wanted) . ', got ' . json_encode($actual));
    }
}

/** The class of what the action throws, or null. */
function thrown(Closure $action): ?string
{
    try {
        $action();
    } catch (Throwable $thrown) {
        return $thrown::class;
    }
    return null;
}

function until(Closure $condition): void
{
    for ($tries = 0; !$condition(); $tries++) {
        $tries < 50_000 or throw new LogicException('The condition never held');
        oxphp_usleep(200);
    }
}

/** Runs COUNT tasks, each of which gets its number, and returns their promises. */
function spawn(int $count, Closure $task): array
{
    return array_map(fn (int $number) => oxphp_async($task, $number), range(0, $count - 1));
}

function cancel(int $promise): void
{
    $outcome = thrown(fn () => oxphp_async_await($promise, 1e-6));
    expect(OxPHP\Async\TimeoutException::class, $outcome ?? OxPHP\Async\TimeoutException::class);
}

/** Sets the stage to 1 once the wait has parked, and to 2 when it is cancelled. */
function staged(OxPHP\Shared\Counter $stage, Closure $wait): void
{
    Amp\async($stage->compareAndSet(...), 0, 1);
    try {
        $wait();
    } catch (OxPHP\Async\AsyncException) {
        $stage->set(2);
    }
}
