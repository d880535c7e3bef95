<?php

/** @generate-class-entries */

namespace Amp;

/**
 * The result of an operation that may still be running.
 *
 * @template-covariant T
 * @strict-properties
 */
final class Future
{
    /**
     * Yields the futures in the order in which they complete.
     *
     * @template Tk
     * @template Tv
     * @phpstan-param iterable<Tk, Future<Tv>> $futures
     * @phpstan-return iterable<Tk, Future<Tv>>
     */
    public static function iterate(iterable $futures, ?\Amp\Cancellation $cancellation = null): iterable
    {
    }

    /**
     * @template Tv
     * @phpstan-param Tv $value
     * @phpstan-return Future<Tv>
     */
    public static function complete(mixed $value = null): Future
    {
    }

    /** @phpstan-return Future<never> */
    public static function error(\Throwable $throwable): Future
    {
    }

    public function __construct(\Amp\Internal\FutureState $state)
    {
    }

    public function isComplete(): bool
    {
    }

    /**
     * Keeps a failure that nobody awaits from reaching the error handler.
     *
     * @phpstan-return Future<T>
     */
    public function ignore(): Future
    {
    }

    /**
     * @template Tr
     * @phpstan-param \Closure(T): Tr $map
     * @phpstan-return Future<Tr>
     */
    public function map(\Closure $map): Future
    {
    }

    /**
     * @template Tr
     * @phpstan-param \Closure(\Throwable): Tr $catch
     * @phpstan-return Future<T|Tr>
     */
    public function catch(\Closure $catch): Future
    {
    }

    /**
     * @phpstan-param \Closure(): mixed $finally
     * @phpstan-return Future<T>
     */
    public function finally(\Closure $finally): Future
    {
    }

    /**
     * Suspends until the future is complete, then returns its value or throws its exception.
     *
     * @phpstan-return T
     */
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
