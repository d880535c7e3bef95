<?php

/** @generate-class-entries */

namespace Amp;

interface Cancellation
{
    public function subscribe(\Closure $callback): string;

    public function unsubscribe(string $id): void;

    public function isRequested(): bool;

    public function throwIfRequested(): void;
}

interface Closable
{
    public function close(): void;

    public function isClosed(): bool;

    public function onClose(\Closure $onClose): void;
}
