<?php

/** @generate-class-entries */

namespace OxPHP\Shared;

/**
 * A bounded queue for any number of senders and receivers.
 * @template T
 * @strict-properties
 * @not-serializable
 */
final class Channel implements Shareable, \Countable
{
    public function __construct(int $capacity)
    {
    }

    /** @phpstan-param T $value */
    public function send(mixed $value, ?\Amp\Cancellation $cancellation = null): Channel\SendResult
    {
    }

    /** @phpstan-param T $value */
    public function trySend(mixed $value): Channel\SendResult
    {
    }

    /** @phpstan-param T $value */
    public function sendTimeout(mixed $value, int $ms, ?\Amp\Cancellation $cancellation = null): Channel\SendResult
    {
    }

    /**
     * Returns how many were accepted in time, or before the cancellation.
     * @phpstan-param array<T> $values
     */
    public function sendMany(array $values, int $ms, ?\Amp\Cancellation $cancellation = null): int
    {
    }

    /** @phpstan-return Channel\RecvResult<T> */
    public function recv(?\Amp\Cancellation $cancellation = null): Channel\RecvResult
    {
    }

    /** @phpstan-return Channel\RecvResult<T> */
    public function tryRecv(): Channel\RecvResult
    {
    }

    /** @phpstan-return Channel\RecvResult<T> */
    public function recvTimeout(int $ms, ?\Amp\Cancellation $cancellation = null): Channel\RecvResult
    {
    }

    /**
     * Collects until it has $max, the time is up or the channel is closed. A $max below 1 takes what is buffered.
     * @phpstan-return list<T>
     */
    public function recvMany(int $max, int $ms, ?\Amp\Cancellation $cancellation = null): array
    {
    }

    /**
     * Receives from exactly one of the channels, and returns its key with the result, which is Ok or Closed.
     * @template K of array-key
     * @template V
     * @phpstan-param non-empty-array<K, Channel<V>> $channels
     * @phpstan-return array{K, Channel\RecvResult<V>}
     */
    public static function select(array $channels, ?\Amp\Cancellation $cancellation = null): array
    {
    }

    /**
     * The same, or null with a result that is Timeout.
     * @template K of array-key
     * @template V
     * @phpstan-param non-empty-array<K, Channel<V>> $channels
     * @phpstan-return array{K|null, Channel\RecvResult<V>}
     */
    public static function selectTimeout(array $channels, int $ms, ?\Amp\Cancellation $cancellation = null): array
    {
    }

    /** Returns whether this call closed it. Buffered items can still be received. */
    public function close(): bool
    {
    }

    public function isClosed(): bool
    {
    }

    public function count(): int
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
