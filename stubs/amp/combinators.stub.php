<?php

/** @generate-class-entries */

namespace Amp\Future;

/**
 * The value or exception of the first future to complete.
 *
 * @template T
 * @phpstan-param iterable<\Amp\Future<T>> $futures
 * @phpstan-return T
 */
function awaitFirst(iterable $futures, ?\Amp\Cancellation $cancellation = null): mixed
{
}

/**
 * The value of the first future to succeed.
 *
 * @template T
 * @phpstan-param iterable<\Amp\Future<T>> $futures
 * @phpstan-return T
 */
function awaitAny(iterable $futures, ?\Amp\Cancellation $cancellation = null): mixed
{
}

/**
 * The values of the first $count futures to succeed.
 *
 * @template Tk of array-key
 * @template Tv
 * @phpstan-param iterable<Tk, \Amp\Future<Tv>> $futures
 * @phpstan-return non-empty-array<Tk, Tv>
 */
function awaitAnyN(int $count, iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}

/**
 * The exceptions and the values of all the futures.
 *
 * @template Tk of array-key
 * @template Tv
 * @phpstan-param iterable<Tk, \Amp\Future<Tv>> $futures
 * @phpstan-return array{array<Tk, \Throwable>, array<Tk, Tv>}
 */
function awaitAll(iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}

/**
 * The values of all the futures, or the first exception.
 *
 * @template Tk of array-key
 * @template Tv
 * @phpstan-param iterable<Tk, \Amp\Future<Tv>> $futures
 * @phpstan-return array<Tk, Tv>
 */
function await(iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}
