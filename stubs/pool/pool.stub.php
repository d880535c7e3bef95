<?php

/** @generate-class-entries */

namespace Async;

class AsyncException extends \Exception
{
}

/** The pool is closed, or was given a resource that it has not lent. */
class PoolException extends AsyncException
{
}

/** The circuit breaker refused the call. */
class ServiceUnavailableException extends AsyncException
{
}

/** No resource became free in time. */
class TimeoutException extends \Exception
{
}

enum CircuitBreakerState
{
    case ACTIVE;
    case INACTIVE;
    case RECOVERING;
}

interface CircuitBreaker
{
    public function getState(): CircuitBreakerState;

    /** Lets every call through. */
    public function activate(): void;

    /** Makes every call fail at once. */
    public function deactivate(): void;

    /** Lets one call through at a time. */
    public function recover(): void;
}

/** Decides when a circuit breaker changes state. */
interface CircuitBreakerStrategy
{
    public function reportSuccess(mixed $source): void;

    public function reportFailure(mixed $source, \Throwable $error): void;

    /** Asked on each call while the breaker is INACTIVE; true moves it to RECOVERING. */
    public function shouldRecover(): bool;
}

/**
 * Shares a bounded number of resources among coroutines.
 *
 * @template T
 * @strict-properties
 * @not-serializable
 */
final class Pool implements \Countable, CircuitBreaker
{
    /**
     * The three checks reject a resource by returning false or by throwing. The interval is in milliseconds.
     *
     * @phpstan-param callable(): T $factory
     * @phpstan-param (callable(T): mixed)|null $destructor
     * @phpstan-param (callable(T): mixed)|null $healthcheck
     * @phpstan-param (callable(T): mixed)|null $beforeAcquire
     * @phpstan-param (callable(T): mixed)|null $beforeRelease
     */
    public function __construct(
        callable $factory,
        ?callable $destructor = null,
        ?callable $healthcheck = null,
        ?callable $beforeAcquire = null,
        ?callable $beforeRelease = null,
        int $min = 0,
        int $max = 10,
        int $healthcheckInterval = 0,
    ) {
    }

    /**
     * Borrows a resource, queueing for at most $timeout milliseconds if that is positive.
     *
     * @phpstan-return T
     */
    public function acquire(int $timeout = 0, ?\Amp\Cancellation $cancellation = null): mixed
    {
    }

    /**
     * Borrows a resource, or returns null if the pool is full, closed or unavailable.
     *
     * @phpstan-return T|null
     */
    public function tryAcquire(): mixed
    {
    }

    /** @phpstan-param T $resource */
    public function release(mixed $resource): void
    {
    }

    /**
     * Lends a resource to $body, and takes it back however that ends.
     *
     * @template TReturn
     * @phpstan-param callable(T): TReturn $body
     * @phpstan-return TReturn
     */
    public function with(callable $body, int $timeout = 0, ?\Amp\Cancellation $cancellation = null): mixed
    {
    }

    /** Fails the waiters and destroys the idle resources. Borrowed ones are destroyed when they come back. */
    public function close(): void
    {
    }

    public function isClosed(): bool
    {
    }

    public function count(): int
    {
    }

    public function idleCount(): int
    {
    }

    /** Resources that are on loan, or being made, checked or destroyed. */
    public function activeCount(): int
    {
    }

    public function setCircuitBreakerStrategy(?CircuitBreakerStrategy $strategy): void
    {
    }

    public function getState(): CircuitBreakerState
    {
    }

    public function activate(): void
    {
    }

    public function deactivate(): void
    {
    }

    public function recover(): void
    {
    }
}
