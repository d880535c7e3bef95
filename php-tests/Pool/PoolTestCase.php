<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\Future;
use Async\Pool;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

abstract class PoolTestCase extends TestCase
{
    /** A pool of the numbers 1, 2, 3, ... that notes each one it destroys. */
    protected function numbers(mixed ...$arguments): Pool
    {
        $made = 0;
        return new Pool(...$arguments + [
            'factory' => static function () use (&$made): int {
                return ++$made;
            },
            'destructor' => fn (mixed $number) => $this->note("destroyed $number"),
        ]);
    }

    /** Starts a coroutine, and lets it run until it waits. */
    protected static function start(\Closure $task, mixed ...$arguments): Future
    {
        $future = async($task, ...$arguments)->ignore();
        delay(0);
        return $future;
    }

    protected static function until(\Closure $condition): void
    {
        for ($turns = 0; !$condition(); ++$turns) {
            $turns < 20_000 || self::fail('The condition never came to hold');
            delay(0.001);
        }
    }

    protected static function assertCounts(Pool $pool, int $idle, int $active): void
    {
        self::assertSame([$idle, $active, $idle + $active], [$pool->idleCount(), $pool->activeCount(), count($pool)]);
    }
}
