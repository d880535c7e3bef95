<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Random\Engine\Xoshiro256StarStar;
use Random\Randomizer;
use Voltaic\Tests\Support\OnDestruct;

/**
 * What a chaotic program does besides the usual: it has the cycle collector start at random points, leaves the API's
 * objects in garbage cycles, and calls the API from destructors and finally blocks.
 *
 * The order of all that is unspecified, so there is no trace to compare. The program must only run to its end.
 */
final class Chaos
{
    /** Added to the alternatives of ProgramGenerator's grammar. */
    public const GRAMMAR = [
        'action' => ['{chaos}', '{chaos}', '{chaos}', '{chaos}'],
        'simpleAction' => ['{simpleChaos}', '{simpleChaos}'],
        'value' => ['{destructible}', '$w->chaos->cycle({part})'],
        'futures' => ['{generator}'],
        'chaos' => [
            '{simpleChaos}',
            '{simpleChaos}',
            '{destructor}',
            '$w->chaos->cycle({destructor})',
            '$w->chaos->cycle({destructor}, {part})',
            '$w->chaos->cycle({destructor})',
            '$w->local->set({destructor})',
            '($w->chaos->kept[{slot}] = {generator})->current()',
            '$w->chaos->cycle($generator = {generator}, $generator->current())',
            '$w->chaos->cycle($iterator = Future::iterate({futures}), $iterator->current())',
            '$w->chaos->cycle($local = new EventLoop\FiberLocal({task}), $local->get())',
        ],
        'simpleChaos' => [
            'gc_collect_cycles()',
            'gc_collect_cycles()',
            '$w->chaos->cycle({part})',
            '$w->chaos->cycle({part}, {part})',
            '$w->chaos->kept[{slot}] = {part}',
            '$w->chaos->kept[{slot}] = null',
            '$w->suspensions[{slot}] = EventLoop::getSuspension()',
            'EventLoop::getSuspension()->suspend()',
            '(new Amp\DeferredFuture())->getFuture()->await({maybeToken})',
            '$w->chaos->cycle($w->{droppable}[$slot = {slot}] ?? null, $w->{droppable}[$slot] = null)',
            '{byHand}',
        ],
        'byHand' => [
            'Fiber::suspend()',
            '$w->chaos->fibers[{slot}] = Fiber::getCurrent()',
            '($w->chaos->fibers[{slot}] ?? null)?->resume()',
            '($w->chaos->fibers[{slot}] ?? null)?->throw({error})',
            '$w->chaos->fibers[{slot}] = null',
            '$w->chaos->inspect()',
            '$w->chaos->replaceDriver()',
        ],
        'part' => [
            'Fiber::getCurrent()',
            'EventLoop::getSuspension()',
            'EventLoop::getDriver()',
            'new Amp\DeferredFuture()',
            'new Amp\DeferredCancellation()',
            '$w->future({slot})',
            '{token}',
            '$w->error()',
        ],
        'destructor' => ['$w->chaos->onDestruct({callback})'],
    ];

    public array $kept = [];
    public array $fibers = [];

    /** @var list<object> Alive, and made roots for the collector whenever its buffer is to be filled. */
    private static array $ballast = [];

    private readonly Randomizer $random;
    private readonly int $stepsPerCollection;
    private bool $mayThrow;

    public function __construct(int $seed, ChaosKind $kind, private readonly Mode $mode)
    {
        $this->random = new Randomizer(new Xoshiro256StarStar($seed));
        $this->stepsPerCollection = [2, 6, 20][$this->random->getInt(0, 2)];
        $this->mayThrow = $kind === ChaosKind::Throwing;
    }

    /** Now and then leaves the collector a few roots short of starting, so that it starts inside the step's C code. */
    public function beforeStep(): void
    {
        if ($this->random->getInt(1, $this->stepsPerCollection) > 1) {
            return;
        }
        ['roots' => $roots, 'threshold' => $threshold] = gc_status();
        $missing = $threshold - $roots - $this->random->getInt(1, 10);
        // PHP raises its threshold after a collection that finds fewer than 100 values.
        for ($garbage = 0; $garbage < 110 && $missing > 0; $garbage++, $missing--) {
            $cycle = new \stdClass();
            $cycle->self = $cycle;
        }
        for ($index = 0; $index < $missing; $index++) {
            $root = self::$ballast[$index] ??= new \stdClass();
        }
    }

    public function cycle(mixed ...$held): object
    {
        $cycle = new \stdClass();
        $cycle->held = $held;
        return $cycle->self = $cycle;
    }

    public function onDestruct(\Closure $callback): OnDestruct
    {
        $value = new OnDestruct(fn () => $this->destruct($callback));
        $value->held = 'destructor';
        return $value;
    }

    public function inspect(): void
    {
        $this->kept['coroutines'] = function_exists('Voltaic\coroutines') ? \Voltaic\coroutines() : null;
    }

    public function replaceDriver(): void
    {
        \Revolt\EventLoop::setDriver($this->mode->createDriver(fn () => null));
    }

    /** For shutdown, when nothing could catch an exception. */
    public function stopThrowing(): void
    {
        $this->mayThrow = false;
    }

    private function destruct(\Closure $callback): void
    {
        try {
            $callback();
        } catch (\Throwable $error) {
            $this->mayThrow && throw $error;
        }
    }
}
