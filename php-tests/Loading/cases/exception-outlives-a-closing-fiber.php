<?php

// An exception on its way reaches its catch block, though a fiber is closed or a collection runs meanwhile.

require getenv('AUTOLOAD');

use Revolt\EventLoop;
use Voltaic\Tests\Support\OnDestruct;

/** Releases the values just after a destructor has thrown. */
function releaseWhileThrowing(string $name, array $values): void
{
    array_unshift($values, new OnDestruct(fn () => throw new Exception($name)));
    try {
        unset($values);
    } catch (Exception $exception) {
        echo 'caught past ', $exception->getMessage(), "\n";
    }
}

function suspendedFibers(Closure $start): array
{
    $fibers = [];
    $start(function () use (&$fibers): void {
        $fibers[] = Fiber::getCurrent();
        unset($fibers);
        Fiber::suspend();
    });
    EventLoop::run();
    return array_splice($fibers, 0);
}

releaseWhileThrowing('a coroutine', suspendedFibers(EventLoop::queue(...)));
releaseWhileThrowing('a Fiber', suspendedFibers(fn (Closure $task) => (new Fiber($task))->start()));

Amp\async(function (): void {
    $alive = array_map(fn () => new stdClass(), range(0, 2 * gc_status()['threshold']));
    gc_collect_cycles();
    $garbage = new OnDestruct(function (): void {
        try {
            throw new Exception();
        } catch (Exception) {
            echo "collected\n";
        }
    });
    $garbage->held = $garbage;
    unset($garbage);
    releaseWhileThrowing('a collection', [...$alive, null]);
})->await();
