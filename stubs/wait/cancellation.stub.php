<?php

/** @generate-class-entries */

namespace Amp;

/** Tells an operation that its result is no longer wanted. */
interface Cancellation
{
    /**
     * Returns an id for unsubscribe().
     *
     * @phpstan-param \Closure(CancelledException): mixed $callback
     */
    public function subscribe(\Closure $callback): string;

    public function unsubscribe(string $id): void;

    public function isRequested(): bool;

    /** @throws CancelledException */
    public function throwIfRequested(): void;
}

class CancelledException extends \Exception
{
    public function __construct(?\Throwable $previous = null)
    {
    }
}
