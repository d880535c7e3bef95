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

interface Closable
{
    public function close(): void;

    public function isClosed(): bool;

    /** @phpstan-param \Closure(): void $onClose */
    public function onClose(\Closure $onClose): void;
}
