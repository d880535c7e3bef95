<?php

/** @generate-class-entries */

namespace Amp;

/**
 * A cancellation that is requested by cancel(), or when this object is destroyed.
 *
 * @strict-properties
 */
final class DeferredCancellation
{
    public function __construct()
    {
    }

    public function __destruct()
    {
    }

    public function getCancellation(): Cancellation
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::isRequested */
    public function isCancelled(): bool
    {
    }

    public function cancel(?\Throwable $previous = null): void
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

/**
 * Is requested after $timeout seconds.
 *
 * @strict-properties
 */
final class TimeoutCancellation implements Cancellation
{
    public function __construct(float $timeout, string $message = "Operation timed out")
    {
    }

    /** @implementation-alias Amp\DeferredCancellation::__destruct */
    public function __destruct()
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::subscribe */
    public function subscribe(\Closure $callback): string
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::unsubscribe */
    public function unsubscribe(string $id): void
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::isRequested */
    public function isRequested(): bool
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::throwIfRequested */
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

/**
 * Is requested when one of the signals arrives.
 *
 * @strict-properties
 */
final class SignalCancellation implements Cancellation
{
    /** @phpstan-param int|array<int> $signals */
    public function __construct(int|array $signals, string $message = "Operation cancelled by signal")
    {
    }

    /** @implementation-alias Amp\DeferredCancellation::__destruct */
    public function __destruct()
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::subscribe */
    public function subscribe(\Closure $callback): string
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::unsubscribe */
    public function unsubscribe(string $id): void
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::isRequested */
    public function isRequested(): bool
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::throwIfRequested */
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

/**
 * Is requested when any of its sources is.
 *
 * @strict-properties
 */
final class CompositeCancellation implements Cancellation
{
    public function __construct(Cancellation ...$cancellations)
    {
    }

    /** @implementation-alias Amp\DeferredCancellation::__destruct */
    public function __destruct()
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::subscribe */
    public function subscribe(\Closure $callback): string
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::unsubscribe */
    public function unsubscribe(string $id): void
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::isRequested */
    public function isRequested(): bool
    {
    }

    /** @implementation-alias Voltaic\Internal\CancellationSource::throwIfRequested */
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
