<?php

/** @generate-class-entries */

namespace OxPHP\Shared\Channel;

enum SendStatus
{
    case Ok;
    case Full;
    case Timeout;
    case Closed;
}

enum RecvStatus
{
    case Ok;
    case Empty;
    case Timeout;
    case Closed;
}

/**
 * @strict-properties
 * @not-serializable
 */
final class SendResult
{
    private function __construct()
    {
    }

    public function status(): SendStatus
    {
    }

    public function isOk(): bool
    {
    }

    public function isFull(): bool
    {
    }

    public function isTimeout(): bool
    {
    }

    public function isClosed(): bool
    {
    }
}

/**
 * @template T
 * @strict-properties
 * @not-serializable
 */
final class RecvResult
{
    /** @implementation-alias OxPHP\Shared\Channel\SendResult::__construct */
    private function __construct()
    {
    }

    /** @implementation-alias OxPHP\Shared\Channel\SendResult::status */
    public function status(): RecvStatus
    {
    }

    /** @implementation-alias OxPHP\Shared\Channel\SendResult::isOk */
    public function isOk(): bool
    {
    }

    /** @implementation-alias OxPHP\Shared\Channel\SendResult::isFull */
    public function isEmpty(): bool
    {
    }

    /** @implementation-alias OxPHP\Shared\Channel\SendResult::isTimeout */
    public function isTimeout(): bool
    {
    }

    /** @implementation-alias OxPHP\Shared\Channel\SendResult::isClosed */
    public function isClosed(): bool
    {
    }

    /**
     * @phpstan-return T
     * @throws \OxPHP\Shared\SharedException unless the status is Ok
     */
    public function value(): mixed
    {
    }

    /**
     * @template D
     * @phpstan-param D $default
     * @phpstan-return T|D
     */
    public function valueOr(mixed $default): mixed
    {
    }
}
