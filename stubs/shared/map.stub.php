<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

/**
 * null stands for an absent key, and cannot be stored. The keys 1 and "1" differ.
 * @template V
 * @strict-properties
 * @not-serializable
 */
final class Map implements Shareable
{
    public function __construct(?int $maxEntries = null)
    {
    }

    /** @phpstan-return V|null */
    public function get(int|string $key): mixed
    {
    }

    /**
     * Looks each key up as it is reached, and skips the absent ones.
     * @phpstan-param iterable<int|string> $keys
     * @phpstan-return \Iterator<int|string, V>
     */
    public function getMany(iterable $keys): \Iterator
    {
    }

    /** @phpstan-param V $value */
    public function set(int|string $key, mixed $value): void
    {
    }

    /**
     * Returns the value that was there, or null if it stored this one.
     * @phpstan-param V $value
     * @phpstan-return V|null
     */
    public function setIfAbsent(int|string $key, mixed $value): mixed
    {
    }

    /**
     * @phpstan-param V $value
     * @phpstan-return V|null
     */
    public function swap(int|string $key, mixed $value): mixed
    {
    }

    /** @phpstan-return V|null */
    public function pop(int|string $key): mixed
    {
    }

    public function remove(int|string $key): bool
    {
    }

    /** @phpstan-param iterable<int|string, V> $entries */
    public function setMany(iterable $entries): int
    {
    }

    /** @phpstan-param iterable<int|string> $keys */
    public function removeMany(iterable $keys): int
    {
    }

    public function clear(): int
    {
    }

    /**
     * Compares by content. A null $expected inserts, and a null $new removes.
     * @phpstan-param V|null $expected
     * @phpstan-param V|null $new
     */
    public function compareAndSet(int|string $key, mixed $expected, mixed $new): bool
    {
    }

    /**
     * Holds no lock while it calls $fn, and stops when that returns false.
     * @phpstan-param callable(int|string, V): mixed $fn
     */
    public function forEach(callable $fn): void
    {
    }

    public function count(): int
    {
    }

    public function maxEntries(): ?int
    {
    }

    /**
     * The same in every worker, and never used again.
     * @implementation-alias OxPHP\Shared\Counter::id
     */
    public function id(): int
    {
    }
}
