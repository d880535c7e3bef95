<?php

/** @generate-class-entries */

namespace Voltaic;

/**
 * Opens a circuit breaker after $threshold failures in a row, and allows a probe every $cooldown seconds until one
 * succeeds. Give each pool an instance of its own.
 *
 * @strict-properties
 * @not-serializable
 */
final class ConsecutiveFailures implements \Async\CircuitBreakerStrategy
{
    public function __construct(int $threshold, float $cooldown)
    {
    }

    public function reportSuccess(mixed $source): void
    {
    }

    public function reportFailure(mixed $source, \Throwable $error): void
    {
    }

    public function shouldRecover(): bool
    {
    }
}
