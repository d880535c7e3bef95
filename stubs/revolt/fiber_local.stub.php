<?php

/** @generate-class-entries */

namespace Revolt\EventLoop;

/**
 * @strict-properties
 * @not-serializable
 */
final class FiberLocal
{
    public static function clear(): void
    {
    }

    public function __construct(\Closure $initializer)
    {
    }

    public function set(mixed $value): void
    {
    }

    public function unset(): void
    {
    }

    public function get(): mixed
    {
    }
}
