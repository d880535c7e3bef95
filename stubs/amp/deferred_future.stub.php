<?php

/** @generate-class-entries */

namespace Amp;

/**
 * The side of a future that settles it.
 *
 * @template T
 * @strict-properties
 */
final class DeferredFuture
{
    public function __construct()
    {
    }

    /** @phpstan-param T $value */
    public function complete(mixed $value = null): void
    {
    }

    public function error(\Throwable $throwable): void
    {
    }

    public function isComplete(): bool
    {
    }

    /** @phpstan-return Future<T> */
    public function getFuture(): Future
    {
    }

    /**
     * @return void
     * @implementation-alias Amp\ForbidCloning::__clone
     */
    final protected function __clone()
    {
    }

    /** @implementation-alias Amp\ForbidSerialization::__serialize */
    final public function __serialize(): never
    {
    }

    /** @implementation-alias Amp\ForbidSerialization::__unserialize */
    final public function __unserialize(array $data): never
    {
    }
}
