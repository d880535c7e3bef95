<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Async\CircuitBreakerStrategy;

/** Passes "success", "recover?" or the failure's message to a closure, which also answers shouldRecover(). */
final class RecordingStrategy implements CircuitBreakerStrategy
{
    public function __construct(private readonly \Closure $listener)
    {
    }

    public function reportSuccess(mixed $source): void
    {
        ($this->listener)('success', $source);
    }

    public function reportFailure(mixed $source, \Throwable $error): void
    {
        ($this->listener)($error->getMessage(), $source);
    }

    public function shouldRecover(): bool
    {
        return (bool) ($this->listener)('recover?', null);
    }
}
