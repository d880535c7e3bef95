<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

use Closure;
use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\Suspension;

use function Amp\Internal\formatStacktrace;

/** Wraps a driver, and remembers where each callback was created and cancelled. */
final class TracingDriver implements Driver
{
    /** The traces of at least this many callbacks that have ended are kept, for errors about their ids. */
    private const HISTORY = 1000;

    /** @var array<string, array{created: string, cancelled?: string}> Live callbacks and ended ones, oldest first. */
    private array $traces = [];
    private int $pruneAt = 2 * self::HISTORY;

    public function __construct(private readonly Driver $driver)
    {
    }

    /** Lists the callbacks that keep the loop running, and where each was created. */
    public function dump(): string
    {
        $entries = [];
        foreach (array_intersect_key($this->traces, array_flip($this->getIdentifiers())) as $id => $trace) {
            if ($this->isEnabled("$id") && $this->isReferenced("$id")) {
                $entries[] = "Callback identifier: $id\r\n$trace[created]";
            }
        }

        return rtrim('Enabled, referenced callbacks keeping the loop running: ' . implode("\r\n\r\n", $entries));
    }

    public function defer(Closure $closure): string
    {
        return $this->record($this->driver->defer($closure));
    }

    public function delay(float $delay, Closure $closure): string
    {
        return $this->record($this->driver->delay($delay, $closure));
    }

    public function repeat(float $interval, Closure $closure): string
    {
        return $this->record($this->driver->repeat($interval, $closure));
    }

    public function onReadable(mixed $stream, Closure $closure): string
    {
        return $this->record($this->driver->onReadable($stream, $closure));
    }

    public function onWritable(mixed $stream, Closure $closure): string
    {
        return $this->record($this->driver->onWritable($stream, $closure));
    }

    public function onSignal(int $signal, Closure $closure): string
    {
        return $this->record($this->driver->onSignal($signal, $closure));
    }

    public function cancel(string $callbackId): void
    {
        $this->driver->cancel($callbackId);
        if (isset($this->traces[$callbackId])) {
            $this->traces[$callbackId]['cancelled'] ??= formatStacktrace(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS));
        }
    }

    public function enable(string $callbackId): string
    {
        return $this->explainIfInvalid($this->driver->enable(...), $callbackId);
    }

    public function reference(string $callbackId): string
    {
        return $this->explainIfInvalid($this->driver->reference(...), $callbackId);
    }

    public function disable(string $callbackId): string
    {
        return $this->driver->disable($callbackId);
    }

    public function unreference(string $callbackId): string
    {
        return $this->driver->unreference($callbackId);
    }

    public function getType(string $callbackId): CallbackType
    {
        return $this->driver->getType($callbackId);
    }

    public function isEnabled(string $callbackId): bool
    {
        return $this->driver->isEnabled($callbackId);
    }

    public function isReferenced(string $callbackId): bool
    {
        return $this->driver->isReferenced($callbackId);
    }

    public function queue(Closure $closure, mixed ...$args): void
    {
        $this->driver->queue($closure, ...$args);
    }

    public function setErrorHandler(?Closure $errorHandler): void
    {
        $this->driver->setErrorHandler($errorHandler);
    }

    public function getErrorHandler(): ?Closure
    {
        return $this->driver->getErrorHandler();
    }

    public function run(): void
    {
        $this->driver->run();
    }

    public function stop(): void
    {
        $this->driver->stop();
    }

    public function isRunning(): bool
    {
        return $this->driver->isRunning();
    }

    public function getSuspension(): Suspension
    {
        return $this->driver->getSuspension();
    }

    public function getHandle(): mixed
    {
        return $this->driver->getHandle();
    }

    public function getIdentifiers(): array
    {
        return $this->driver->getIdentifiers();
    }

    public function __debugInfo(): array
    {
        return $this->driver->__debugInfo();
    }

    private function record(string $id): string
    {
        if (count($this->traces) >= $this->pruneAt) {
            $ended = array_diff_key($this->traces, array_flip($this->getIdentifiers()));
            $this->traces = array_diff_key($this->traces, array_slice($ended, 0, -self::HISTORY, true));
            $this->pruneAt = 2 * count($this->traces);
        }
        $frames = array_slice(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS), 1);
        $this->traces[$id] = ['created' => formatStacktrace($frames)];

        return $id;
    }

    /** @param Closure(string): string $method */
    private function explainIfInvalid(Closure $method, string $id): string
    {
        try {
            return $method($id);
        } catch (InvalidCallbackError $error) {
            $error->addInfo('Creation trace', $this->traces[$id]['created'] ?? 'No creation trace, yet.');
            $error->addInfo('Cancellation trace', $this->traces[$id]['cancelled'] ?? 'No cancellation trace, yet.');
            throw $error;
        }
    }
}
