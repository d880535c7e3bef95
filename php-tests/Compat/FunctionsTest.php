<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\Interval;
use Revolt\EventLoop;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\now;
use function Amp\trapSignal;
use function Amp\weakClosure;

final class FunctionsTest extends TestCase
{
    public function testNowIsTheMonotonicClockAndDelayIsNeverEarly(): void
    {
        $before = hrtime(true) / 1e9;
        $start = now();
        delay(0.002);
        $end = now();
        self::assertGreaterThanOrEqual($before, $start);
        self::assertGreaterThanOrEqual($start + 0.002 - 1e-6, $end);
        self::assertLessThanOrEqual(hrtime(true) / 1e9, $end);
    }

    public function testUnreferencedWaitsDoNotKeepTheLoopAlive(): void
    {
        self::assertThrows(\Error::class, 'Event loop terminated', fn () => delay(600, false));
        self::assertThrows(\Error::class, 'Event loop terminated', fn () => trapSignal(SIGUSR1, false));
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testTrapSignalReturnsTheSignalAndRemovesItsWatchers(): void
    {
        EventLoop::defer(fn () => self::assertTrue(posix_kill(getmypid(), SIGUSR2)));
        self::assertSame(SIGUSR2, trapSignal([SIGUSR1, SIGUSR2]));
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testIntervalIsARepeatThatEndsWithItsObject(): void
    {
        $interval = new Interval(0, $this->note(...));
        self::assertSame([true, true], [$interval->isEnabled(), $interval->isReferenced()]);
        self::assertSame($interval, $interval->disable()->unreference());
        self::assertSame([false, false], [$interval->isEnabled(), $interval->isReferenced()]);
        delay(0);
        $this->assertNoted();
        self::assertSame($interval, $interval->enable()->reference());
        delay(0);
        delay(0);
        $this->assertNoted('a', 'a');
        unset($interval);
        self::assertSame([], EventLoop::getIdentifiers());
    }

    /** @dataProvider closureKinds */
    public function testWeakClosureDoesNotKeepItsObject(string $kind): void
    {
        $object = new class () extends \ArrayObject {
            private int $base = 10;

            public function closures(): array
            {
                return [
                    'anonymous' => fn (int $add) => $this->base + $add,
                    'private method' => $this->add(...),
                    'unscoped' => \Closure::bind(fn (int $add) => count($this) + 10 + $add, $this, null),
                ];
            }

            private function add(int $add): int
            {
                return $this->base + $add;
            }
        };
        $weak = weakClosure($object->closures()[$kind]);
        self::assertSame([11, 12], [$weak(1), $weak(add: 2)]);
        self::assertSame(13, async($weak, 3)->await());
        unset($object);
        self::assertThrows(\Error::class, 'Weakened closure invoked after referenced object destroyed', $weak);
    }

    public static function closureKinds(): array
    {
        return [['anonymous'], ['private method'], ['unscoped']];
    }

    public function testWeakClosureLeavesASharedClosureBound(): void
    {
        $closure = fn () => $this;
        $weak = weakClosure($closure);
        self::assertSame([$this, $this], [$closure(), $weak()]);
    }

    public function testWeakClosureCallsTheOverridingMethodAndKeepsStatics(): void
    {
        self::assertSame('child 1, child 2, 1, 2, Child, magic 7, 5', Php::code('
            class Base {
                function name() { return "base"; }
                function __call($name, $arguments) { return "$name $arguments[0]"; }
                function items() { yield $this->five; }
            }
            class Child extends Base {
                public $five = 5;
                function name() { static $calls = 0; return "child " . ++$calls; }
                function closures() {
                    return [
                        Amp\weakClosure(parent::name(...)),
                        Amp\weakClosure(function () { static $calls = 0; return ++$calls; }),
                        Amp\weakClosure(fn () => static::class),
                        Amp\weakClosure($this->magic(...)),
                        Amp\weakClosure($this->items(...)),
                    ];
                }
            }
            [$name, $count, $class, $magic, $items] = ($child = new Child())->closures();
            echo implode(", ", [$name(), $name(), $count(), $count(), $class(), $magic(7), ...$items()]);')->output());
    }

    public function testWeakClosureHoldsItsObjectWhileItWaits(): void
    {
        self::assertSame('waited destroyed', Php::code('
            class Owner {
                public $text = "waited ";
                function callback() { return Amp\weakClosure(fn () => Amp\delay(0.001) ?? print $this->text); }
                function __destruct() { echo "destroyed"; }
            }
            $task = Amp\async(($owner = new Owner())->callback());
            Amp\delay(0);
            unset($owner);
            gc_collect_cycles();
            $task->await();')->output());
    }

    public function testWeakClosureThatWaitsForItsOwnObjectIsCollected(): void
    {
        self::assertSame('unwound, collected', Php::code('
            class Owner {
                public $suspension;
                function wait() {
                    try {
                        ($this->suspension = Revolt\EventLoop::getSuspension())->suspend();
                    } finally {
                        echo "unwound";
                    }
                }
            }
            $owner = new class () extends Owner {}; // In its own class, the original hides it from the collector.
            $reference = WeakReference::create($owner);
            Revolt\EventLoop::queue($weak = Amp\weakClosure($owner->wait(...)));
            Amp\delay(0);
            unset($owner);
            Revolt\EventLoop::run();
            echo $reference->get() ? ", kept" : ", collected";')->output());
    }

    public function testNamedArgumentsReachTheirParametersInAnyOrder(): void
    {
        $describe = static fn ($a, $b = 'b', $c = 'c', ...$rest) => implode(' ', [$a, $b, $c, ...array_keys($rest)]);
        self::assertSame(['1 2 3', '1 2 3', '1 b 3', '1 2 3 d', '1 2 c'], [
            async($describe, 1, b: 2, c: 3)->await(),
            async($describe, 1, c: 3, b: 2)->await(),
            async($describe, 1, c: 3)->await(),
            async($describe, 1, b: 2, c: 3, d: 4)->await(),
            async($describe, a: 1, b: 2)->await(),
        ]);
        self::assertThrows(\Error::class, 'overwrites previous argument', async($describe, 1, a: 2)->await(...));
    }

    public function testWeakClosureWithoutAnObjectIsTheClosureItself(): void
    {
        $static = static fn () => 1;
        self::assertSame($static, weakClosure($static));
    }

    public function testFormatStacktrace(): void
    {
        self::assertSame("#0 a.php:3 A->b()\n#1 c()\n#2 d()", \Amp\Internal\formatStacktrace([
            ['file' => 'a.php', 'line' => 3, 'class' => 'A', 'type' => '->', 'function' => 'b'],
            ['function' => 'c'],
            ['file' => 'no line', 'class' => 'NoType', 'function' => 'd'],
        ]));
        self::assertSame('', \Amp\Internal\formatStacktrace([]));
    }

    public function testIsDebugEnabled(): void
    {
        self::assertSame('000011 1', Php::code('
            foreach (["", "0", "false", "off", "1", "no"] as $value) {
                putenv("AMP_DEBUG=$value");
                echo (int) Amp\Internal\isDebugEnabled();
            }
            putenv("AMP_DEBUG=off");
            define("AMP_DEBUG", true);
            echo " ", (int) Amp\Internal\isDebugEnabled();')->output());
    }
}
