<?php

/** @generate-class-entries */

namespace Voltaic\Internal;

/**
 * @internal
 * @implements \Revolt\EventLoop\Suspension<mixed>
 * @strict-properties
 * @not-serializable
 */
final class Suspension implements \Revolt\EventLoop\Suspension
{
    public function resume(mixed $value = null): void
    {
    }

    public function suspend(): mixed
    {
    }

    public function throw(\Throwable $throwable): void
    {
    }
}
