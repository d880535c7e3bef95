<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\Suspension;

/** A user's driver that forwards everything, as tracing libraries do, and reports each call. */
final class WrappingDriver implements Driver
{
    /** @param \Closure(string): void $onCall receives the name of each method called */
    public function __construct(private readonly Driver $inner, private readonly \Closure $onCall)
    {
    }

    public function run(): void
    {
        $this->forward(__FUNCTION__)->run();
    }

    public function stop(): void
    {
        $this->forward(__FUNCTION__)->stop();
    }

    public function getSuspension(): Suspension
    {
        return $this->forward(__FUNCTION__)->getSuspension();
    }

    public function isRunning(): bool
    {
        return $this->forward(__FUNCTION__)->isRunning();
    }

    public function queue(\Closure $closure, mixed ...$args): void
    {
        $this->forward(__FUNCTION__)->queue($closure, ...$args);
    }

    public function defer(\Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->defer($closure);
    }

    public function delay(float $delay, \Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->delay($delay, $closure);
    }

    public function repeat(float $interval, \Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->repeat($interval, $closure);
    }

    public function onReadable(mixed $stream, \Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->onReadable($stream, $closure);
    }

    public function onWritable(mixed $stream, \Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->onWritable($stream, $closure);
    }

    public function onSignal(int $signal, \Closure $closure): string
    {
        return $this->forward(__FUNCTION__)->onSignal($signal, $closure);
    }

    public function enable(string $callbackId): string
    {
        return $this->forward(__FUNCTION__)->enable($callbackId);
    }

    public function cancel(string $callbackId): void
    {
        $this->forward(__FUNCTION__)->cancel($callbackId);
    }

    public function disable(string $callbackId): string
    {
        return $this->forward(__FUNCTION__)->disable($callbackId);
    }

    public function reference(string $callbackId): string
    {
        return $this->forward(__FUNCTION__)->reference($callbackId);
    }

    public function unreference(string $callbackId): string
    {
        return $this->forward(__FUNCTION__)->unreference($callbackId);
    }

    public function setErrorHandler(?\Closure $errorHandler): void
    {
        $this->forward(__FUNCTION__)->setErrorHandler($errorHandler);
    }

    public function getErrorHandler(): ?\Closure
    {
        return $this->forward(__FUNCTION__)->getErrorHandler();
    }

    public function getHandle(): mixed
    {
        return $this->forward(__FUNCTION__)->getHandle();
    }

    public function getIdentifiers(): array
    {
        return $this->forward(__FUNCTION__)->getIdentifiers();
    }

    public function getType(string $callbackId): CallbackType
    {
        return $this->forward(__FUNCTION__)->getType($callbackId);
    }

    public function isEnabled(string $callbackId): bool
    {
        return $this->forward(__FUNCTION__)->isEnabled($callbackId);
    }

    public function isReferenced(string $callbackId): bool
    {
        return $this->forward(__FUNCTION__)->isReferenced($callbackId);
    }

    public function __debugInfo(): array
    {
        return $this->forward(__FUNCTION__)->__debugInfo();
    }

    private function forward(string $method): Driver
    {
        ($this->onCall)($method);
        return $this->inner;
    }
}
