<?php

/** @generate-class-entries */

namespace OxPHP\Shared {
    /**
     * Objects such as connections, under one cap for all workers. Each serves only the worker that made it.
     * @template T of object
     * @strict-properties
     * @not-serializable
     */
    final class Pool implements Shareable
    {
        /**
         * @phpstan-param callable(): T $factory
         * @phpstan-param (callable(T): mixed)|null $destroy
         */
        public function __construct(
            callable $factory,
            ?callable $destroy = null,
            int $maxSize = 32,
            int $idleTimeoutMs = 300000
        ) {
        }

        /** @phpstan-return Pool\Handle<T> */
        public function acquire(?\Amp\Cancellation $cancellation = null): Pool\Handle
        {
        }

        /** @phpstan-return Pool\Handle<T>|null */
        public function tryAcquire(): ?Pool\Handle
        {
        }

        /**
         * @phpstan-return Pool\Handle<T>
         * @throws OperationTimeoutException
         */
        public function acquireTimeout(int $ms, ?\Amp\Cancellation $cancellation = null): Pool\Handle
        {
        }

        /**
         * @template R
         * @phpstan-param callable(T): R $body
         * @phpstan-return R
         */
        public function with(callable $body, ?\Amp\Cancellation $cancellation = null): mixed
        {
        }

        /**
         * @template R
         * @phpstan-param callable(T): R $body
         * @phpstan-return R
         * @throws OperationTimeoutException
         */
        public function withTimeout(callable $body, int $ms, ?\Amp\Cancellation $cancellation = null): mixed
        {
        }

        /** Destroys this worker's idle objects, and returns how many. */
        public function evict(): int
        {
        }

        public function stats(): Pool\Stats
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
}

namespace OxPHP\Shared\Pool {
    /**
     * @template T of object
     * @strict-properties
     * @not-serializable
     */
    final class Handle
    {
        private function __construct()
        {
        }

        /** @phpstan-return T */
        public function get(): mixed
        {
        }

        /** Also runs when the handle is destroyed. */
        public function release(): void
        {
        }
    }

    /**
     * @strict-properties
     * @not-serializable
     */
    final class Stats
    {
        private readonly int $inUse;

        private readonly int $idle;

        private readonly int $waiting;

        private readonly int $maxSize;

        /** @implementation-alias OxPHP\Shared\Pool\Handle::__construct */
        private function __construct()
        {
        }

        public function inUse(): int
        {
        }

        public function idle(): int
        {
        }

        public function waiting(): int
        {
        }

        public function size(): int
        {
        }

        public function maxSize(): int
        {
        }

        /** The share of maxSize() that is in use. */
        public function utilization(): float
        {
        }
    }

    /**
     * One worker's part of a Pool. No method returns one.
     * @internal
     * @strict-properties
     * @not-serializable
     */
    final class LocalPool
    {
        /** @implementation-alias OxPHP\Shared\Pool\Handle::__construct */
        private function __construct()
        {
        }
    }
}
