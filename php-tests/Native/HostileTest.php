<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Amp\DeferredFuture;
use Amp\Future;
use Async\Pool;
use Revolt\EventLoop;
use Voltaic\Tests\Support\OnDestruct;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** Programs that meddle with our fibers, or run code at the worst moment. */
final class HostileTest extends TestCase
{
    /** @dataProvider meddling */
    public function testIdleFiberIsWokenByHand(\Closure $meddle): void
    {
        $fiber = async(\Fiber::getCurrent(...))->await();
        try {
            $meddle($fiber);
        } catch (\LogicException) {
            // It comes back from the fiber.
        }
        self::assertTrue($fiber->isTerminated());
        self::assertSame(1, async(static fn () => delay(0) ?? 1)->await());
    }

    public static function meddling(): iterable
    {
        yield 'resume' => [static fn (\Fiber $fiber) => $fiber->resume(new \stdClass())];
        yield 'throw' => [static fn (\Fiber $fiber) => $fiber->throw(new \LogicException())];
    }

    public function testParkedFiberIsResumedByHandAfterItsWakeUpWasQueued(): void
    {
        $task = async(static function () use (&$fiber, &$suspension): string {
            [$fiber, $suspension] = [\Fiber::getCurrent(), EventLoop::getSuspension()];
            return $suspension->suspend();
        });
        delay(0);
        $suspension->resume('queued');
        $fiber->resume('by hand');
        self::assertSame('by hand', $task->await());
    }

    public function testTasksSuspendThemselvesBehindTheLoopsBack(): void
    {
        $fibers = $tasks = [];
        for ($i = 0; $i < 3; $i++) {
            $tasks[] = async(static function () use (&$fibers): int {
                $fibers[] = \Fiber::getCurrent();
                $value = \Fiber::suspend();
                delay(0);
                return $value;
            });
        }
        delay(0);
        foreach ($fibers as $i => $fiber) {
            $fiber->resume($i);
        }
        self::assertSame([0, 1, 2], Future\await($tasks));
    }

    public function testCallbackCancelsEveryWatcherAndClosesTheirStream(): void
    {
        [$socket, $peer] = self::socketPair();
        fwrite($peer, 'x');
        $wreck = function () use ($socket): void {
            array_map(EventLoop::cancel(...), EventLoop::getIdentifiers());
            fclose($socket);
            $this->note('once');
        };
        EventLoop::onReadable($socket, $wreck);
        EventLoop::onReadable($socket, $wreck);
        EventLoop::onWritable($socket, $wreck);
        EventLoop::delay(0, $wreck);
        EventLoop::run();
        $this->assertNoted('once');
    }

    /** The collector starts when its buffer is full, so each round leaves one more slot free than the last. */
    public function testCollectionThatStartsAsAFiberParksMayEndItsWait(): void
    {
        $pool = new Pool(static fn () => new \stdClass(), max: 1);
        for ($room = 0; $room < 6; $room++) {
            $served = async(static function () use ($pool, $room): bool {
                $gate = new DeferredFuture();
                EventLoop::queue($gate->complete(...), [new \stdClass()]);
                $held = $gate->getFuture()->await();
                gc_collect_cycles();

                $resource = $pool->acquire();
                $garbage = [new OnDestruct(static fn () => $pool->release($resource))];
                $garbage[] = &$garbage;
                unset($garbage);
                for ($roots = []; gc_status()['threshold'] - gc_status()['roots'] > $room + 1;) {
                    $roots[] = $root = new \stdClass();
                }
                EventLoop::defer(static fn () => gc_collect_cycles() ? null : null);
                $pool->release($pool->acquire());
                return count($held) === 1;
            })->await();
            self::assertTrue($served);
        }
    }
}
