<?php

/** @generate-class-entries */

namespace Amp;

/** @strict-properties */
final class DeferredFuture
{
    public function __construct()
    {
    }

    public function complete(mixed $value = null): void
    {
    }

    public function error(\Throwable $throwable): void
    {
    }

    public function isComplete(): bool
    {
    }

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
