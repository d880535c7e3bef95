<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use Amp\Cancellation;
use Amp\CancelledException;
use Revolt\EventLoop;

/** A user's own implementation, sharing no code with Amp's. */
final class ForeignCancellation implements Cancellation
{
    /** @var array<string, \Closure> */
    public array $subscribers = [];
    private int $subscriptions = 0;
    private ?CancelledException $exception = null;

    public function cancel(): void
    {
        $this->exception ??= new CancelledException();
        [$subscribers, $this->subscribers] = [$this->subscribers, []];
        foreach ($subscribers as $subscriber) {
            EventLoop::queue($subscriber, $this->exception);
        }
    }

    public function subscribe(\Closure $callback): string
    {
        $this->subscribers[$id = 'foreign ' . $this->subscriptions++] = $callback;
        $this->exception && $this->cancel();
        return $id;
    }

    public function unsubscribe(string $id): void
    {
        unset($this->subscribers[$id]);
    }

    public function isRequested(): bool
    {
        return $this->exception !== null;
    }

    public function throwIfRequested(): void
    {
        $this->exception && throw $this->exception;
    }
}
