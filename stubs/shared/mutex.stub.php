<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

/**
 * A value that one coroutine at a time, in any worker, may use. A callback that takes it by reference can change it.
 * @template T
 * @strict-properties
 * @not-serializable
 */
final class Mutex implements Shareable
{
    /** @phpstan-param T $initial */
    public function __construct(mixed $initial = null)
    {
    }

    /**
     * @template R
     * @phpstan-param callable(T): R $fn
     * @phpstan-return R
     */
    public function withLock(callable $fn, ?\Amp\Cancellation $cancellation = null): mixed
    {
    }

    /**
     * @template R
     * @phpstan-param callable(T): R $fn
     * @phpstan-return R
     * @throws ContentionException
     */
    public function tryWithLock(callable $fn): mixed
    {
    }

    /**
     * @template R
     * @phpstan-param callable(T): R $fn
     * @phpstan-return R
     * @throws OperationTimeoutException
     */
    public function withLockTimeout(callable $fn, int $ms, ?\Amp\Cancellation $cancellation = null): mixed
    {
    }

    /**
     * The same in every worker, and never used again.
     * @implementation-alias OxPHP\Shared\Counter::id
     */
    public function id(): int
    {
    }
}
