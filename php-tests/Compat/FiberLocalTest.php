<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\Future;
use Revolt\EventLoop;
use Revolt\EventLoop\FiberLocal;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

final class FiberLocalTest extends TestCase
{
    public function testInitializerRunsOncePerFiberUntilUnset(): void
    {
        $calls = 0;
        $local = new FiberLocal(function () use (&$calls): int {
            return ++$calls;
        });
        self::assertSame([1, 1], [$local->get(), $local->get()]);
        self::assertSame(2, async($local->get(...))->await());
        $local->set(null);
        self::assertNull($local->get());
        $local->unset();
        self::assertSame(3, $local->get());
        FiberLocal::clear();
        self::assertSame(4, $local->get());
    }

    public function testFibersThatOverlapKeepTheirOwnValues(): void
    {
        $local = new FiberLocal(fn () => 'fresh');
        $task = function (int $ticks) use ($local): string {
            $found = $local->get();
            $local->set($ticks);
            for ($i = 0; $i < $ticks; ++$i) {
                delay(0);
            }

            return "$found {$local->get()}";
        };
        $tasks = [async($task, 1), async($task, 6), async($task, 5)];
        $tasks[] = async(fn () => $tasks[0]->await() ? $task(2) : null);
        self::assertSame(['fresh 1', 'fresh 6', 'fresh 5', 'fresh 2'], array_map(fn ($task) => $task->await(), $tasks));
    }

    public function testValueSurvivesWaitingButNotItsCallback(): void
    {
        $local = new FiberLocal(fn () => 'initial');
        $task = function (string $name, bool $wait) use ($local): void {
            $before = $local->get();
            $local->set($name);
            $wait && delay(0);
            $this->note("$before, {$local->get()}");
        };
        EventLoop::queue($task, 'a', false);
        EventLoop::queue($task, 'b', true);
        async($task, 'c', true);
        EventLoop::defer(fn () => $task('d', false));
        EventLoop::run();
        $this->assertNoted('initial, a', 'initial, d', 'initial, b', 'initial, c');
    }

    public function testThrowingInitializerStoresNothing(): void
    {
        $local = new FiberLocal(fn () => throw new \LogicException('unset'));
        self::assertThrows(\LogicException::class, 'unset', $local->get(...));
        self::assertThrows(\LogicException::class, 'unset', $local->get(...));
        $local->set(1);
        self::assertSame(1, $local->get());
    }

    public function testInitializerMayWait(): void
    {
        $local = new FiberLocal(fn () => async(fn () => new \stdClass())->await());
        [$first, $second] = Future\await([async($local->get(...)), async($local->get(...))]);
        self::assertNotSame($first, $second);
    }

    public function testValueDiesWithItsCallbackItsFiberOrItsLocal(): void
    {
        $local = new FiberLocal(fn () => null);
        EventLoop::queue(fn () => $local->set($this->tracked('callback')));
        EventLoop::queue($this->noting('next'));
        EventLoop::run();
        (new \Fiber(fn () => $local->set($this->tracked('fiber'))))->start();
        $local->set($this->tracked('local'));
        unset($local);
        $this->assertNoted('callback', 'next', 'fiber', 'local');
    }
}
