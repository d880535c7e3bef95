<?php

/** @generate-class-entries */

namespace Revolt\EventLoop;

final class InvalidCallbackError extends \Error
{
    /** @var int */
    public const E_NONNULL_RETURN = 1;

    /** @var int */
    public const E_INVALID_IDENTIFIER = 2;

    private string $rawMessage;

    private string $callbackId;

    private array $info = [];

    public static function nonNullReturn(string $callbackId, \Closure $closure): InvalidCallbackError
    {
    }

    public static function invalidIdentifier(string $callbackId): InvalidCallbackError
    {
    }

    /** @implementation-alias Revolt\EventLoop::__construct */
    private function __construct(string $callbackId, int $code, string $message)
    {
    }

    public function getCallbackId(): string
    {
    }

    public function addInfo(string $key, string $message): void
    {
    }
}

final class UncaughtThrowable extends \Error
{
    public static function throwingCallback(\Closure $closure, \Throwable $previous): UncaughtThrowable
    {
    }

    public static function throwingErrorHandler(\Closure $closure, \Throwable $previous): UncaughtThrowable
    {
    }

    /** @implementation-alias Revolt\EventLoop::__construct */
    private function __construct(string $message, \Closure $closure, \Throwable $previous)
    {
    }
}

final class UnsupportedFeatureException extends \Exception
{
}
