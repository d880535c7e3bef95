<?php

/** @generate-class-entries */

namespace Amp;

/**
 * Runs a closure every $interval seconds, until this object is destroyed.
 *
 * @strict-properties
 */
final class Interval
{
    /** @phpstan-param \Closure(): void $closure */
    public function __construct(float $interval, \Closure $closure, bool $reference = true)
    {
    }

    public function __destruct()
    {
    }

    public function isReferenced(): bool
    {
    }

    public function reference(): Interval
    {
    }

    public function unreference(): Interval
    {
    }

    public function isEnabled(): bool
    {
    }

    public function enable(): Interval
    {
    }

    public function disable(): Interval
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
