<?php

/** @generate-class-entries */

namespace Revolt\EventLoop;

interface Driver
{
    /** Runs a closure as a microtask, before the next callback. */
    public function queue(\Closure $closure, mixed ...$args): void;

    /**
     * Runs a closure in the next tick, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     */
    public function defer(\Closure $closure): string;

    /**
     * Runs a closure once, after $delay seconds, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     */
    public function delay(float $delay, \Closure $closure): string;

    /**
     * Runs a closure every $interval seconds, and returns its id.
     *
     * @phpstan-param \Closure(string): void $closure
     */
    public function repeat(float $interval, \Closure $closure): string;

    /**
     * Runs a closure whenever the stream can be read, and returns its id.
     *
     * @phpstan-param resource $stream
     * @phpstan-param \Closure(string, resource): void $closure
     */
    public function onReadable(mixed $stream, \Closure $closure): string;

    /**
     * Runs a closure whenever the stream can be written, and returns its id.
     *
     * @phpstan-param resource $stream
     * @phpstan-param \Closure(string, resource): void $closure
     */
    public function onWritable(mixed $stream, \Closure $closure): string;

    /**
     * Runs a closure whenever the signal arrives, and returns its id.
     *
     * @phpstan-param \Closure(string, int): void $closure
     */
    public function onSignal(int $signal, \Closure $closure): string;

    public function enable(string $callbackId): string;

    public function disable(string $callbackId): string;

    public function cancel(string $callbackId): void;

    public function reference(string $callbackId): string;

    /** Stops a callback from keeping the loop alive. */
    public function unreference(string $callbackId): string;

    /**
     * Sets what receives the exceptions that callbacks throw.
     *
     * @phpstan-param (\Closure(\Throwable): void)|null $errorHandler
     */
    public function setErrorHandler(?\Closure $errorHandler): void;

    /** @phpstan-return (\Closure(\Throwable): void)|null */
    public function getErrorHandler(): ?\Closure;

    /** @phpstan-return list<string> */
    public function getIdentifiers(): array;

    public function getType(string $callbackId): \Revolt\EventLoop\CallbackType;

    public function isEnabled(string $callbackId): bool;

    public function isReferenced(string $callbackId): bool;

    /**
     * The suspension of the running fiber, or of {main}.
     *
     * @phpstan-return \Revolt\EventLoop\Suspension<mixed>
     */
    public function getSuspension(): \Revolt\EventLoop\Suspension;

    /** Runs until no enabled, referenced callback is left. */
    public function run(): void;

    public function stop(): void;

    public function isRunning(): bool;

    public function getHandle(): mixed;

    /** @phpstan-return array<mixed> */
    public function __debugInfo(): array;
}

/**
 * Pauses a fiber, or {main}, until other code resumes it.
 *
 * @template T
 */
interface Suspension
{
    /** @phpstan-param T $value */
    public function resume(mixed $value = null): void;

    /** @phpstan-return T */
    public function suspend(): mixed;

    public function throw(\Throwable $throwable): void;
}

enum CallbackType
{
    case Defer;
    case Delay;
    case Repeat;
    case Readable;
    case Writable;
    case Signal;
}
