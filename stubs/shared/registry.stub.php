<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

/**
 * Shared objects by name. A factory runs once for all workers, and its result is kept until remove().
 * @strict-properties
 * @not-serializable
 */
final class Registry
{
    /** @throws SharedException always */
    public function __construct()
    {
    }

    /** @phpstan-param callable(): Map $factory */
    public static function map(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Map
    {
    }

    /** @phpstan-param callable(): Counter $factory */
    public static function counter(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Counter
    {
    }

    /** @phpstan-param callable(): Atomic $factory */
    public static function atomic(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Atomic
    {
    }

    /** @phpstan-param callable(): Flag $factory */
    public static function flag(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Flag
    {
    }

    /** @phpstan-param callable(): Once $factory */
    public static function once(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Once
    {
    }

    /** @phpstan-param callable(): Mutex $factory */
    public static function mutex(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Mutex
    {
    }

    /** @phpstan-param callable(): Channel $factory */
    public static function channel(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Channel
    {
    }

    /** @phpstan-param callable(): Pool $factory */
    public static function pool(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Pool
    {
    }

    /**
     * @template T of Shareable
     * @phpstan-param callable(): T $factory
     * @phpstan-return T
     */
    public static function global(string $key, callable $factory, ?\Amp\Cancellation $cancellation = null): Shareable
    {
    }

    public static function remove(string $key): bool
    {
    }

    /** @phpstan-return list<string> */
    public static function keys(): array
    {
    }

    /** Live Shared objects, named or not. */
    public static function count(): int
    {
    }

    /** The bytes that they and their values take. */
    public static function memoryUsage(): int
    {
    }
}
