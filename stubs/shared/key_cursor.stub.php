<?php

/** @generate-class-entries */

namespace OxPHP\Shared\Map;

/**
 * @template V
 * @implements \Iterator<int|string, V>
 * @strict-properties
 * @not-serializable
 */
final class KeyCursor implements \Iterator
{
    private function __construct()
    {
    }

    /** @phpstan-return V */
    public function current(): mixed
    {
    }

    /** @phpstan-return int|string */
    public function key(): mixed
    {
    }

    public function next(): void
    {
    }

    public function rewind(): void
    {
    }

    public function valid(): bool
    {
    }
}
