<?php

/** @generate-class-entries */

namespace Revolt\EventLoop;

/**
 * A separate value for each fiber, cleared after each callback.
 *
 * @template T
 * @strict-properties
 * @not-serializable
 */
final class FiberLocal
{
    public static function clear(): void
    {
    }

    /** @phpstan-param \Closure(): T $initializer */
    public function __construct(\Closure $initializer)
    {
    }

    /** @phpstan-param T $value */
    public function set(mixed $value): void
    {
    }

    public function unset(): void
    {
    }

    /** @phpstan-return T */
    public function get(): mixed
    {
    }
}
