<?php

/** @generate-class-entries */

namespace Amp;

interface Closable
{
    public function close(): void;

    public function isClosed(): bool;

    /** @phpstan-param \Closure(): void $onClose */
    public function onClose(\Closure $onClose): void;
}
