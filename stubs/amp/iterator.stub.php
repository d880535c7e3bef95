<?php

/** @generate-class-entries */

namespace Voltaic\Internal;

/**
 * @internal
 * @strict-properties
 * @not-serializable
 */
final class FutureIterator implements \Iterator
{
    public function rewind(): void
    {
    }

    public function valid(): bool
    {
    }

    public function current(): mixed
    {
    }

    public function key(): mixed
    {
    }

    public function next(): void
    {
    }
}
