<?php

/** @generate-class-entries */

namespace Amp;

/**
 * Runs a closure in a new coroutine.
 *
 * PHPStan has no type for a closure with any parameters, so A1 to A8 stand for whichever it has.
 *
 * @template T
 * @template A1
 * @template A2
 * @template A3
 * @template A4
 * @template A5
 * @template A6
 * @template A7
 * @template A8
 * @phpstan-param \Closure(A1, A2, A3, A4, A5, A6, A7, A8): T $closure
 * @phpstan-return Future<T>
 */
function async(\Closure $closure, mixed ...$args): Future
{
}

/** Seconds on the monotonic clock. */
function now(): float
{
}

/** Suspends for $timeout seconds. */
function delay(float $timeout, bool $reference = true, ?\Amp\Cancellation $cancellation = null): void
{
}

/**
 * Suspends until one of the signals arrives, and returns it.
 *
 * @phpstan-param int|array<int> $signals
 */
function trapSignal(int|array $signals, bool $reference = true, ?\Amp\Cancellation $cancellation = null): int
{
}

/**
 * A copy of the closure that does not keep its $this alive.
 *
 * @template T of \Closure
 * @phpstan-param T $closure
 * @phpstan-return T
 */
function weakClosure(\Closure $closure): \Closure
{
}

namespace Amp\Internal;

/** @phpstan-param array<array<string, mixed>> $trace */
function formatStacktrace(array $trace): string
{
}

function isDebugEnabled(): bool
{
}
