<?php

/** @generate-class-entries */

namespace Amp;

/**
 * Is never requested.
 *
 * @strict-properties
 */
final class NullCancellation implements Cancellation
{
    public function subscribe(\Closure $callback): string
    {
    }

    public function unsubscribe(string $id): void
    {
    }

    public function isRequested(): bool
    {
    }

    public function throwIfRequested(): void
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
