<?php

/** @generate-class-entries */

namespace Amp;

class TimeoutException extends \Exception
{
    public function __construct(string $message = "Operation timed out")
    {
    }
}

class SignalException extends \Exception
{
    public function __construct(string $message = "Operation cancelled by signal")
    {
    }
}

final class CompositeException extends \Exception
{
    private array $reasons;

    /** @phpstan-param non-empty-array<\Throwable> $reasons */
    public function __construct(array $reasons, ?string $message = null)
    {
    }

    /** @phpstan-return non-empty-array<\Throwable> */
    public function getReasons(): array
    {
    }
}

final class CompositeLengthException extends \Exception
{
    public function __construct(string $message)
    {
    }
}

namespace Amp\Future;

final class UnhandledFutureError extends \Error
{
    public function __construct(\Throwable $previous, ?string $origin = null)
    {
    }
}
