<?php

// For PHPStan, which reports each assertType() that does not hold.

declare(strict_types=1);

use Amp\Future;
use Revolt\EventLoop\FiberLocal;
use Revolt\EventLoop\Suspension;

use function Amp\async;
use function PHPStan\Testing\assertType;

/**
 * @param Suspension<float> $suspension
 * @param Amp\DeferredFuture<bool> $deferred
 */
function inferred(Suspension $suspension, Amp\DeferredFuture $deferred, int $number): void
{
    $future = async(fn () => new DateTime());
    assertType('DateTime', $future->await());
    assertType('int', $future->map(fn (DateTime $time) => $time->getTimestamp())->await());
    assertType('DateTime|int', $future->catch(fn () => $number)->await());
    assertType('int', Future::complete($number)->finally(fn () => null)->await());
    assertType('array<int, DateTime>', Future\await([$number => $future]));
    assertType('DateTime', Future\awaitAny([$future]));
    assertType('int', async(fn (DateTime $time) => $time->getTimestamp(), new DateTime())->await());
    assertType('bool', $deferred->getFuture()->await());
    assertType('float', $suspension->suspend());
    assertType('DateTime', (new FiberLocal(fn () => new DateTime()))->get());

    $pool = new Async\Pool(fn () => new DateTime());
    assertType('DateTime|null', $pool->tryAcquire());
    assertType('int', $pool->with(fn ($time) => $time->getTimestamp()));
}
