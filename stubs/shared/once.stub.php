<?php

/** @generate-class-entries */

namespace OxPHP\Shared\Once {
    enum Status
    {
        case Uninitialized;
        case Pending;
        case Ready;
        case Poisoned;
    }

    enum FailureMode: int
    {
        case Reset = 0;
        case Poison = 1;
    }
}

namespace OxPHP\Shared {
    /**
     * A value that is set once, for all workers.
     * @template T
     * @strict-properties
     * @not-serializable
     */
    final class Once implements Shareable
    {
        public function __construct(Once\FailureMode $onFactoryError = \OxPHP\Shared\Once\FailureMode::Reset)
        {
        }

        /** @phpstan-return T */
        public function get(): mixed
        {
        }

        public function status(): Once\Status
        {
        }

        /** @phpstan-param T $value */
        public function trySet(mixed $value): bool
        {
        }

        /**
         * One caller runs the factory, and the others wait for it.
         * @phpstan-param callable(): T $factory
         * @phpstan-return T
         */
        public function getOrInit(callable $factory, ?\Amp\Cancellation $cancellation = null): mixed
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
