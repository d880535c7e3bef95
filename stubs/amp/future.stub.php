<?php

/** @generate-class-entries */

namespace Amp;

/** @strict-properties */
final class Future
{
    public static function iterate(iterable $futures, ?\Amp\Cancellation $cancellation = null): iterable
    {
    }

    public static function complete(mixed $value = null): Future
    {
    }

    public static function error(\Throwable $throwable): Future
    {
    }

    public function __construct(\Amp\Internal\FutureState $state)
    {
    }

    public function isComplete(): bool
    {
    }

    public function ignore(): Future
    {
    }

    public function map(\Closure $map): Future
    {
    }

    public function catch(\Closure $catch): Future
    {
    }

    public function finally(\Closure $finally): Future
    {
    }

    public function await(?\Amp\Cancellation $cancellation = null): mixed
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
