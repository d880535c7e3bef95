<?php

/** @generate-class-entries */

namespace Revolt;

/** The current driver, through static methods. */
final class EventLoop
{
    private static \Revolt\EventLoop\Driver $driver;

    public static function setDriver(\Revolt\EventLoop\Driver $driver): void
    {
    }

    public static function getDriver(): \Revolt\EventLoop\Driver
    {
    }

    /**
     * Runs a closure as a microtask, before the next callback.
     *
     * @implementation-alias Voltaic\NativeDriver::queue
     */
    public static function queue(\Closure $closure, mixed ...$args): void
    {
    }

    /**
     * Runs a closure in the next tick, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     * @implementation-alias Voltaic\NativeDriver::defer
     */
    public static function defer(\Closure $closure): string
    {
    }

    /**
     * Runs a closure once, after $delay seconds, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     * @implementation-alias Voltaic\NativeDriver::delay
     */
    public static function delay(float $delay, \Closure $closure): string
    {
    }

    /**
     * Runs a closure every $interval seconds, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     * @implementation-alias Voltaic\NativeDriver::repeat
     */
    public static function repeat(float $interval, \Closure $closure): string
    {
    }

    /**
     * Runs a closure whenever the stream can be read, and returns its id.
     *
     * @phpstan-param resource $stream
     * @phpstan-param \Closure(string, resource): void $closure
     * @implementation-alias Voltaic\NativeDriver::onReadable
     */
    public static function onReadable(mixed $stream, \Closure $closure): string
    {
    }

    /**
     * Runs a closure whenever the stream can be written, and returns its id.
     *
     * @phpstan-param resource $stream
     * @phpstan-param \Closure(string, resource): void $closure
     * @implementation-alias Voltaic\NativeDriver::onWritable
     */
    public static function onWritable(mixed $stream, \Closure $closure): string
    {
    }

    /**
     * Runs a closure whenever the signal arrives, and returns its id.
     *
     * @phpstan-param \Closure(string, int): void $closure
     * @implementation-alias Voltaic\NativeDriver::onSignal
     */
    public static function onSignal(int $signal, \Closure $closure): string
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::enable */
    public static function enable(string $callbackId): string
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::disable */
    public static function disable(string $callbackId): string
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::cancel */
    public static function cancel(string $callbackId): void
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::reference */
    public static function reference(string $callbackId): string
    {
    }

    /**
     * Stops a callback from keeping the loop alive.
     *
     * @implementation-alias Voltaic\NativeDriver::unreference
     */
    public static function unreference(string $callbackId): string
    {
    }

    /**
     * Sets what receives the exceptions that callbacks throw.
     *
     * @phpstan-param (\Closure(\Throwable): void)|null $errorHandler
     * @implementation-alias Voltaic\NativeDriver::setErrorHandler
     */
    public static function setErrorHandler(?\Closure $errorHandler): void
    {
    }

    /**
     * @phpstan-return (\Closure(\Throwable): void)|null
     * @implementation-alias Voltaic\NativeDriver::getErrorHandler
     */
    public static function getErrorHandler(): ?\Closure
    {
    }

    /**
     * @phpstan-return list<string>
     * @implementation-alias Voltaic\NativeDriver::getIdentifiers
     */
    public static function getIdentifiers(): array
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::getType */
    public static function getType(string $callbackId): \Revolt\EventLoop\CallbackType
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::isEnabled */
    public static function isEnabled(string $callbackId): bool
    {
    }

    /** @implementation-alias Voltaic\NativeDriver::isReferenced */
    public static function isReferenced(string $callbackId): bool
    {
    }

    /**
     * The suspension of the running fiber, or of {main}.
     *
     * @phpstan-return \Revolt\EventLoop\Suspension<mixed>
     * @implementation-alias Voltaic\NativeDriver::getSuspension
     */
    public static function getSuspension(): \Revolt\EventLoop\Suspension
    {
    }

    /**
     * Runs until no enabled, referenced callback is left.
     *
     * @implementation-alias Voltaic\NativeDriver::run
     */
    public static function run(): void
    {
    }

    private function __construct()
    {
    }
}
