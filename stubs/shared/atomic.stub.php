<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

enum Ordering: int
{
    case Relaxed = 0;
    case Acquire = 1;
    case Release = 2;
    case AcqRel = 3;
    case SeqCst = 4;
}

/**
 * A 64-bit tally, which wraps on overflow.
 * @strict-properties
 * @not-serializable
 */
final class Counter implements Shareable
{
    public function __construct(int $initial = 0)
    {
    }

    public function get(): int
    {
    }

    /** Returns the old value. */
    public function set(int $value): int
    {
    }

    /** Returns the new value. */
    public function add(int $delta = 1): int
    {
    }

    public function compareAndSet(int $expect, int $new): bool
    {
    }

    /** The same in every worker, and never used again. */
    public function id(): int
    {
    }
}

/**
 * A 64-bit integer, which wraps on overflow. swap() and the fetch methods return the old value.
 * @strict-properties
 * @not-serializable
 */
final class Atomic implements Shareable
{
    public function __construct(int $initial = 0)
    {
    }

    public function load(Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function store(int $value, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): void
    {
    }

    public function swap(int $value, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function compareAndSet(
        int $expect,
        int $new,
        Ordering $success = \OxPHP\Shared\Ordering::SeqCst,
        Ordering $failure = \OxPHP\Shared\Ordering::SeqCst
    ): bool {
    }

    public function fetchAdd(int $delta, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function fetchSub(int $delta, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function fetchAnd(int $mask, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function fetchOr(int $mask, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
    {
    }

    public function fetchXor(int $mask, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): int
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

/**
 * @strict-properties
 * @not-serializable
 */
final class Flag implements Shareable
{
    public function __construct(bool $initial = false)
    {
    }

    public function load(Ordering $order = \OxPHP\Shared\Ordering::SeqCst): bool
    {
    }

    public function store(bool $value, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): void
    {
    }

    /** Returns the old value. */
    public function swap(bool $value, Ordering $order = \OxPHP\Shared\Ordering::SeqCst): bool
    {
    }

    public function compareAndSet(
        bool $expect,
        bool $new,
        Ordering $success = \OxPHP\Shared\Ordering::SeqCst,
        Ordering $failure = \OxPHP\Shared\Ordering::SeqCst
    ): bool {
    }

    /**
     * The same in every worker, and never used again.
     * @implementation-alias OxPHP\Shared\Counter::id
     */
    public function id(): int
    {
    }
}
