<?php

/** @generate-class-entries */

namespace {
    /** Runs a closure on a worker, and returns the id of its promise. It never blocks. */
    function oxphp_async(Closure $fn, mixed ...$args): int
    {
    }

    /** Returns the task's result and consumes the id. After $timeout seconds, if positive, the task is cancelled. */
    function oxphp_async_await(int $promise_id, ?float $timeout = 0.0): mixed
    {
    }

    /**
     * Awaits each promise in turn, each for up to $timeout seconds. A failure cancels the rest.
     *
     * @phpstan-param array<int> $promise_ids
     * @phpstan-return array<int, mixed>
     */
    function oxphp_async_await_all(array $promise_ids, ?float $timeout = 0.0): array
    {
    }

    /**
     * Returns the first promise to settle, or throws its failure. The others stay awaitable.
     *
     * @phpstan-param array<int> $promise_ids
     * @phpstan-return array{id: int, value: mixed}
     */
    function oxphp_async_await_race(array $promise_ids, ?float $timeout = 0.0): array
    {
    }

    /**
     * Returns the first promise to succeed. Those still pending stay awaitable.
     *
     * @phpstan-param array<int> $promise_ids
     * @phpstan-return array{id: int, value: mixed}
     */
    function oxphp_async_await_any(array $promise_ids, ?float $timeout = 0.0): array
    {
    }

    /** Suspends the calling coroutine. */
    function oxphp_sleep(float $seconds): void
    {
    }

    /** Suspends the calling coroutine. */
    function oxphp_usleep(int $microseconds): void
    {
    }
}

namespace Voltaic {
    /**
     * Runs a closure on a worker. Cancelling stops the task, and fails the Future with Amp\CancelledException.
     *
     * @template T
     * @phpstan-param \Closure(): T $task
     * @phpstan-return \Amp\Future<T>
     */
    function offload(\Closure $task, ?\Amp\Cancellation $cancellation = null): \Amp\Future
    {
    }
}
