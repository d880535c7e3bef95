<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Amp\Cancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Revolt\EventLoop;
use Revolt\EventLoop\FiberLocal;
use Voltaic\Tests\Support\ForeignCancellation;
use Voltaic\Tests\Support\OnDestruct;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;

/**
 * The state that a generated program works on, and the trace of all that it observes.
 *
 * The order in which the cycle collector destroys things is unspecified, so it must find at most one thing that
 * the trace would show: it never starts by itself, and every waiting fiber but one is kept reachable from here.
 * With a Chaos, neither holds.
 */
final class World
{
    public array $ids = [];
    public array $futures = [];
    public array $deferreds = [];
    public array $sources = [];
    public array $tokens = [];
    public array $suspensions = [];
    public array $intervals = [];
    public readonly FiberLocal $local;
    public readonly ForeignCancellation $foreignToken;

    private string $trace = '';
    private int $stepsLeft = 300; // An error handler that causes errors would go on for ever.
    private array $subscriptions = [];
    private int $serial = 0;
    private array $busyFibers = [];
    private bool $mayRaiseSignal = false;
    private bool $mayAbandonFiber = true;

    /** @param resource $socket always readable and writable */
    private function __construct(public readonly mixed $socket, public readonly ?Chaos $chaos)
    {
        $this->local = new FiberLocal($this->value(...));
        $this->foreignToken = new ForeignCancellation();
    }

    /** Runs a program on a fresh driver and returns its trace. */
    public static function trace(string $program, Mode $mode, mixed $socket): string
    {
        $world = new self($socket, null);
        $world->run(static fn (World $w) => eval($program), $mode);
        return $world->trace;
    }

    /** Runs a chaotic program, from a file because the JIT compiles nothing else. It goes on during shutdown. */
    public static function survive(string $path, Mode $mode, mixed $socket, Chaos $chaos): void
    {
        try {
            (new self($socket, $chaos))->run(static fn (World $w) => require $path, $mode);
        } catch (\Throwable) {
            // A destructor may throw anywhere.
        }
        $chaos->stopThrowing();
    }

    public function step(int $number, \Closure $action): void
    {
        if ($this->stepsLeft-- <= 0) {
            return;
        }
        $this->busyFibers[$key = $this->stepsLeft] = $this->chaos ? null : \Fiber::getCurrent();
        try {
            $this->chaos?->beforeStep();
            $this->note("step $number: " . Description::of($action()));
        } catch (\Throwable $error) {
            $this->note("step $number threw " . Description::of($error));
        }
        unset($this->busyFibers[$key]);
    }

    public function subscribe(int $slot, Cancellation $token, \Closure $callback): string
    {
        $id = $token->subscribe($callback);
        $this->subscriptions[$slot] = [$token, $id];
        return $id;
    }

    /** Only with an id that this token gave out: a guessed one would hit one of the originals' own subscriptions. */
    public function unsubscribe(int $slot): void
    {
        [$token, $id] = $this->subscriptions[$slot] ?? [$this->token($slot), 'unknown'];
        $token->unsubscribe($id);
    }

    public function enter(int $closure, mixed $argument): void
    {
        $this->note("enter $closure with " . Description::of($argument));
    }

    public function handleError(\Throwable $error): void
    {
        $this->note('handler: ' . Description::of($error));
    }

    public function value(): OnDestruct
    {
        $name = 'value ' . ++$this->serial;
        $value = new OnDestruct(fn () => $this->note("destroyed $name"));
        $value->held = $name;
        return $value;
    }

    public function error(): \Exception
    {
        return new \RuntimeException('error ' . ++$this->serial);
    }

    public function id(int $slot): string
    {
        return $this->ids[$slot] ?? 'unknown';
    }

    public function future(int $slot): Future
    {
        return $this->futures[$slot] ?? $this->deferred($slot)->getFuture();
    }

    public function deferred(int $slot): DeferredFuture
    {
        return $this->deferreds[$slot] ??= new DeferredFuture();
    }

    public function source(int $slot): DeferredCancellation
    {
        return $this->sources[$slot] ??= new DeferredCancellation();
    }

    public function tokenOf(int $slot): Cancellation
    {
        return $this->source($slot)->getCancellation();
    }

    public function token(int $slot): Cancellation
    {
        return $this->tokens[$slot] ?? $this->tokenOf($slot);
    }

    /** Makes a callback that would recur for ever cancel itself on its second run. */
    public function twice(\Closure $callback): \Closure
    {
        $runs = 0;
        return function (string $id) use ($callback, &$runs): mixed {
            ++$runs === 2 && EventLoop::cancel($id);
            return $callback($id);
        };
    }

    public function consume(iterable $futures, int $limit): void
    {
        foreach ($futures as $key => $future) {
            $this->note('iterated ' . Description::of([$key, $future]));
            if (--$limit === 0) {
                break;
            }
        }
    }

    /** At most once, since signals may coalesce. */
    public function raiseSignal(): void
    {
        $this->mayRaiseSignal && posix_kill(getmypid(), SIGUSR1);
        $this->mayRaiseSignal = false;
    }

    public function abandonFiber(): void
    {
        $this->mayAbandonFiber && async(function (): void {
            try {
                (new DeferredFuture())->getFuture()->await();
            } finally {
                $this->note('abandoned fiber unwinds');
                EventLoop::queue($this->note(...), 'work of the abandoned fiber');
            }
        });
        $this->mayAbandonFiber = false;
    }

    private function run(\Closure $program, Mode $mode): void
    {
        TestCase::resetLoop($mode->createDriver($this->note(...)));
        $this->chaos || $this->catchSignal();
        $program($this);
        $this->drain();
        $this->futures = $this->deferreds = $this->sources = $this->tokens = $this->intervals = [];
        $this->subscriptions = [];
        $this->drain();
        $this->note('left: ' . Description::of(EventLoop::getIdentifiers()));
        $this->stepsLeft = $this->chaos ? $this->stepsLeft : 0;
        pcntl_signal_dispatch();
    }

    /** The signal is fatal until a tick has activated a watcher for it. */
    private function catchSignal(): void
    {
        EventLoop::unreference(EventLoop::onSignal(SIGUSR1, fn () => $this->note('signal')));
        EventLoop::unreference(EventLoop::defer(function (): void {
            $this->mayRaiseSignal = true;
        }));
    }

    private function drain(): void
    {
        for ($attempt = 0; $attempt < 20; $attempt++) {
            try {
                EventLoop::run();
                $this->note('run returned');
                return;
            } catch (\Throwable $error) {
                $this->note('run threw ' . Description::of($error));
            }
        }
    }

    private function note(string $event): void
    {
        $this->trace .= "$event\n";
    }
}
