<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Sync\LocalSemaphore;
use Amp\Sync\Lock;
use Closure;
use SplQueue;

/** The pool that one writes without the extension. */
final class SemaphorePool
{
    private readonly LocalSemaphore $semaphore;
    /** @var SplQueue<mixed> */
    private readonly SplQueue $idle;
    /** @var list<Lock> */
    private array $locks = [];

    public function __construct(private readonly Closure $factory, int $max)
    {
        $this->semaphore = new LocalSemaphore($max);
        $this->idle = new SplQueue();
    }

    public function acquire(): mixed
    {
        $lock = $this->semaphore->acquire();
        $this->locks[] = $lock;

        return $this->idle->isEmpty() ? ($this->factory)() : $this->idle->dequeue();
    }

    public function release(mixed $resource): void
    {
        $this->idle->enqueue($resource);
        array_pop($this->locks)->release();
    }

    public function with(Closure $body): mixed
    {
        $resource = $this->acquire();
        try {
            return $body($resource);
        } finally {
            $this->release($resource);
        }
    }
}
