<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

use Closure;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\InvalidCallbackError;

use function Amp\Internal\formatStacktrace;

/** Wraps a driver, and remembers where each callback was created and cancelled. */
final class TracingDriver extends ForwardingDriver
{
    /** The traces of at least this many callbacks that have ended are kept, for errors about their ids. */
    private const HISTORY = 1000;

    /** @var array<string, array{created: string, cancelled?: string}> Live callbacks and ended ones, oldest first. */
    private array $traces = [];
    private int $pruneAt = 2 * self::HISTORY;

    public function __construct(Driver $driver)
    {
        parent::__construct($driver);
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

    public function cancel(string $callbackId): void
    {
        parent::cancel($callbackId);
        if (isset($this->traces[$callbackId])) {
            $this->traces[$callbackId]['cancelled'] ??= formatStacktrace(debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS));
        }
    }

    public function enable(string $callbackId): string
    {
        return $this->explainIfInvalid(parent::enable(...), $callbackId);
    }

    public function reference(string $callbackId): string
    {
        return $this->explainIfInvalid(parent::reference(...), $callbackId);
    }

    protected function created(string $id): string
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
