<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\CancelledException;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Async\AsyncException;
use Async\Pool;
use Async\TimeoutException;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Amp\async;
use function Amp\delay;

/** Does random things to a pool, and notes each rule that the pool breaks. */
final class Model
{
    /** @var list<string> */
    public array $violations = [];
    /** @var array<string, int> How often each outcome was seen. */
    public array $seen = [];

    private readonly Randomizer $random;
    private readonly int $max;
    private Pool $pool;
    private bool $calm = true;
    private int $made = 0;
    private int $making = 0;
    private int $callers = 0;
    /** @var array<int, string> What is being done with each living resource. */
    private array $alive = [];
    /** @var array<int, DeferredCancellation> The callers that have yet to be given a slot. */
    private array $queueing = [];
    /** @var \WeakMap<\Fiber, int> */
    private \WeakMap $callerOf;
    /** @var list<DeferredFuture> What suspended callbacks and borrowers wait for. */
    private array $gates = [];

    public function __construct(int $seed)
    {
        $this->random = new Randomizer(new Mt19937($seed));
        $this->max = $this->random->getInt(1, 4);
        $this->callerOf = new \WeakMap();
        $this->pool = new Pool(
            $this->make(...),
            $this->destroy(...),
            $this->check(...),
            $this->check(...),
            $this->check(...),
            $this->random->getInt(0, $this->max),
            $this->max,
            $this->random->getInt(0, 1),
        );
        $this->pool->setCircuitBreakerStrategy(new RecordingStrategy(fn () => $this->misbehave() ?? $this->chance(50)));
    }

    public function run(int $steps): void
    {
        $this->calm = false;
        for ($tasks = []; $steps--;) {
            $roll = $this->random->getInt(0, 999);
            match (true) {
                $roll < 220 => $tasks[] = async($this->borrow(...)),
                $roll < 900 => $this->openGate(),
                $roll < 940 => $this->queueing && $this->queueing[$this->pick($this->queueing)]->cancel(),
                $roll < 970 => $this->pool->activate(),
                $roll < 980 => $this->pool->deactivate(),
                $roll < 990 => $this->pool->recover(),
                $roll < 998 => delay(0.001),
                default => $tasks[] = async(fn () => $this->attempt($this->pool->close(...))),
            };
            $this->chance(50) && $this->settle();
        }
        $this->calm = true;
        $this->pool->close();
        do {
            $this->openGate();
            $this->settle();
        } while ($this->gates);
        \Amp\Future\await($tasks);
        $this->expect($this->alive === [] && count($this->pool) === 0, 'a resource outlived the pool');
    }

    private function settle(): void
    {
        delay(0);
        delay(0);
        $pool = $this->pool;
        $this->expect(count($pool) <= $this->max, 'count() exceeds max');
        $this->expect(count($pool) >= count($this->alive) + $this->making, 'a resource is not counted');
        $this->expect(!$this->queueing || $pool->activeCount() === $this->max, 'a caller waits beside a free slot');
    }

    private function borrow(): void
    {
        $use = function (object|int $resource): void {
            $this->occupy($resource, 'borrowed', $this->pause(...));
        };
        // Asking the strategy comes before queueing and may suspend, so only callers of a closed circuit have a place.
        $source = new DeferredCancellation();
        $caller = ++$this->callers;
        if ($this->pool->getState()->name === 'ACTIVE') {
            $this->queueing[$this->callerOf[\Fiber::getCurrent()] = $caller] = $source;
        }
        $options = [$this->chance(25) ? 1 : 0, $source->getCancellation()];
        $this->attempt(function () use ($use, $options): void {
            if ($this->chance(40)) {
                $this->pool->with($use, ...$options);
            } elseif ($resource = $this->chance(20) ? $this->pool->tryAcquire() : $this->pool->acquire(...$options)) {
                $use($resource);
                $this->pool->release($resource);
            }
        });
        unset($this->queueing[$caller]);
    }

    private function attempt(\Closure $action): void
    {
        try {
            $action();
            $outcome = 'done';
        } catch (AsyncException | TimeoutException | CancelledException | \RuntimeException $exception) {
            $outcome = $exception::class;
            $this->expect(!str_contains($exception->getMessage(), 'not on loan'), 'a loan was forgotten');
        }
        $this->seen[$outcome] = ($this->seen[$outcome] ?? 0) + 1;
    }

    /** The factory or beforeAcquire is the first to see a caller that has a slot. */
    private function noteServed(): void
    {
        $caller = $this->callerOf[\Fiber::getCurrent() ?? $this] ?? 0;
        if (isset($this->queueing[$caller])) {
            // A newcomer may take a surplus slot before a waiter that has been woken runs, but needs a slot for each.
            $ahead = array_filter(array_keys($this->queueing), fn (int $other) => $other < $caller);
            $ahead = array_filter($ahead, fn (int $other) => !$this->queueing[$other]->isCancelled());
            unset($this->queueing[$caller]);
            $ahead && \Revolt\EventLoop::queue(fn () => $this->expect(
                !array_intersect($ahead, array_keys($this->queueing)),
                'a waiter was overtaken',
            ));
        }
    }

    private function make(): object|int
    {
        $this->noteServed();
        $this->expect(count($this->alive) + ++$this->making <= $this->max, 'more than max are alive');
        try {
            $this->misbehave();
        } finally {
            --$this->making;
        }
        $this->alive[$id = ++$this->made] = 'idle';
        return $this->chance(50) ? $id : (object) ['id' => $id];
    }

    private function check(object|int $resource): bool
    {
        $this->noteServed();
        $this->occupy($resource, 'checked', $this->misbehave(...));
        return !$this->chance(10);
    }

    private function destroy(object|int $resource): void
    {
        try {
            $this->occupy($resource, 'destroyed', $this->misbehave(...));
        } finally {
            unset($this->alive[$resource->id ?? $resource]);
        }
    }

    private function occupy(object|int $resource, string $purpose, \Closure $action): void
    {
        $id = $resource->id ?? $resource;
        $state = $this->alive[$id] ?? 'dead';
        $this->expect($state === 'idle', "a resource was $purpose while $state");
        $this->alive[$id] = $purpose;
        try {
            $action();
        } finally {
            $this->alive[$id] = 'idle';
        }
    }

    private function misbehave(): void
    {
        $this->chance(25) && $this->pause();
        if (!$this->calm && $this->chance(8)) {
            throw $this->chance(70) ? new \RuntimeException() : new CancelledException();
        }
    }

    private function pause(): void
    {
        $this->calm || ($this->gates[] = new DeferredFuture())->getFuture()->await();
    }

    private function openGate(): void
    {
        $this->gates && array_splice($this->gates, $this->pick($this->gates), 1)[0]->complete();
    }

    private function pick(array $choices): int
    {
        return $this->random->pickArrayKeys($choices, 1)[0];
    }

    private function chance(int $percent): bool
    {
        return $this->random->getInt(0, 99) < $percent;
    }

    /** Throwing would not do, since the pool swallows what checks throw. */
    private function expect(bool $condition, string $violation): void
    {
        $condition || $this->violations[] = $violation;
    }
}
