<?php

/** @generate-class-entries */

namespace Voltaic;

/**
 * The default driver: the event loop in C.
 *
 * @strict-properties
 */
final class NativeDriver implements \Revolt\EventLoop\Driver
{
    public function queue(\Closure $closure, mixed ...$args): void
    {
    }

    public function defer(\Closure $closure): string
    {
    }

    public function delay(float $delay, \Closure $closure): string
    {
    }

    public function repeat(float $interval, \Closure $closure): string
    {
    }

    public function onReadable(mixed $stream, \Closure $closure): string
    {
    }

    public function onWritable(mixed $stream, \Closure $closure): string
    {
    }

    public function onSignal(int $signal, \Closure $closure): string
    {
    }

    public function enable(string $callbackId): string
    {
    }

    public function disable(string $callbackId): string
    {
    }

    public function cancel(string $callbackId): void
    {
    }

    public function reference(string $callbackId): string
    {
    }

    public function unreference(string $callbackId): string
    {
    }

    public function setErrorHandler(?\Closure $errorHandler): void
    {
    }

    public function getErrorHandler(): ?\Closure
    {
    }

    public function getIdentifiers(): array
    {
    }

    public function getType(string $callbackId): \Revolt\EventLoop\CallbackType
    {
    }

    public function isEnabled(string $callbackId): bool
    {
    }

    public function isReferenced(string $callbackId): bool
    {
    }

    public function getSuspension(): \Revolt\EventLoop\Suspension
    {
    }

    public function run(): void
    {
    }

    public function stop(): void
    {
    }

    public function isRunning(): bool
    {
    }

    public function getHandle(): mixed
    {
    }

    public function __debugInfo(): array
    {
    }

    public function __serialize(): never
    {
    }

    public function __unserialize(array $data): never
    {
    }
}
