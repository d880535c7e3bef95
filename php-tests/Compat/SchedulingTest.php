<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CompositeCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Revolt\EventLoop;
use Revolt\EventLoop\InvalidCallbackError;
use Voltaic\Tests\Support\OnDestruct;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** The order in which the loop runs callbacks, and when it stops. */
final class SchedulingTest extends TestCase
{
    public function testMicrotasksDrainInOrderBeforeTheFirstTickAndAfterEachCallback(): void
    {
        EventLoop::defer(function (): void {
            $this->note('defer 1');
            EventLoop::queue($this->noting('from defer'));
        });
        EventLoop::defer($this->noting('defer 2'));
        EventLoop::queue(function (): void {
            $this->note('first');
            EventLoop::queue($this->noting('nested'));
        });
        EventLoop::queue($this->noting('second'));
        EventLoop::run();
        $this->assertNoted('first', 'second', 'nested', 'defer 1', 'from defer', 'defer 2');
    }

    public function testMicrotasksStayInOrderWhileTheQueueGrows(): void
    {
        $next = 0;
        $task = function (int $number) use (&$task, &$next): void {
            $this->note($number);
            for ($i = 0; $i < 3 && $next < 2000; $i++) {
                EventLoop::queue($task, ++$next);
            }
        };
        EventLoop::queue($task, 0);
        EventLoop::run();
        $this->assertNoted(...range(0, 2000));
    }

    public function testTickRunsDefersSignalsReadsWritesThenTimers(): void
    {
        [$socket, $peer] = self::socketPair();
        $once = fn (string $event) => function (string $id) use ($event): void {
            $this->note($event);
            EventLoop::cancel($id);
        };
        EventLoop::onSignal(SIGUSR1, $once('signal'));
        EventLoop::defer(function () use ($once, $socket, $peer): void {
            fwrite($peer, 'x');
            posix_kill(getmypid(), SIGUSR1);
            EventLoop::delay(0, $once('timer'));
            EventLoop::onWritable($socket, $once('write'));
            EventLoop::onReadable($socket, $once('read'));
            EventLoop::defer($once('defer'));
        });
        EventLoop::run();
        $this->assertNoted('defer', 'signal', 'read', 'write', 'timer');
    }

    public function testNewlyEnabledCallbackWaitsForTheNextTick(): void
    {
        $late = EventLoop::disable(EventLoop::defer($this->noting('enabled')));
        EventLoop::defer(function () use ($late): void {
            EventLoop::enable($late);
            EventLoop::defer($this->noting('created'));
        });
        EventLoop::delay(0, $this->noting('timer'));
        EventLoop::run();
        $this->assertNoted('timer', 'enabled', 'created');
    }

    public function testDisablingSuppressesACallbackThatIsAlreadyDue(): void
    {
        EventLoop::defer(function () use (&$off, &$toggled): void {
            EventLoop::disable($off);
            EventLoop::enable(EventLoop::disable($toggled));
        });
        $off = EventLoop::delay(0, $this->noting('off'));
        $toggled = EventLoop::delay(0, $this->noting('toggled'));
        EventLoop::delay(0, $this->noting('untouched'));
        EventLoop::run();
        $this->assertNoted('untouched', 'toggled');
        self::assertSame([$off], EventLoop::getIdentifiers());
    }

    public function testOnlyEnabledReferencedCallbacksKeepTheLoopAlive(): void
    {
        $defer = EventLoop::unreference(EventLoop::defer($this->noting('unreferenced')));
        EventLoop::disable(EventLoop::repeat(0, $this->noting('disabled')));
        EventLoop::run();
        $this->assertNoted();

        EventLoop::defer($this->noting('referenced'));
        EventLoop::run();
        $this->assertNoted('unreferenced', 'referenced');
        self::assertNotContains($defer, EventLoop::getIdentifiers());
    }

    public function testNothingRunsAtTheEndOfTheScript(): void
    {
        self::assertSame('end', Php::code('
            Revolt\EventLoop::queue(fn () => print "queue");
            Revolt\EventLoop::defer(fn () => print "defer");
            Amp\async(fn () => print "async");
            echo "end";')->output());
    }

    public function testDeadlineCountsFromCreationOrEnabling(): void
    {
        $restarted = EventLoop::disable(EventLoop::delay(0.001, $this->noting('restarted')));
        EventLoop::delay(0.005, $this->noting('overdue'));
        usleep(6000);
        EventLoop::delay(0, $this->noting('fresh'));
        EventLoop::enable($restarted);
        EventLoop::run();
        $this->assertNoted('overdue', 'fresh', 'restarted');
    }

    public function testOneShotIdentifierIsInvalidInsideItsCallback(): void
    {
        $callback = fn (string $id) => $this->note(
            self::assertThrows(InvalidCallbackError::class, $id, fn () => EventLoop::enable($id))->getCallbackId(),
        );
        $ids = [EventLoop::defer($callback), EventLoop::delay(0, $callback)];
        EventLoop::run();
        $this->assertNoted(...$ids);
    }

    public function testRepeatIsRearmedBeforeItRunsAndSoOverlaps(): void
    {
        $gate = new DeferredFuture();
        $runs = 0;
        EventLoop::repeat(0, function (string $id) use ($gate, &$runs): void {
            $this->note('start ' . $run = ++$runs);
            if ($run === 2) {
                EventLoop::cancel($id);
                $gate->complete();
            }
            $gate->getFuture()->await();
            $this->note("end $run");
        });
        EventLoop::run();
        $this->assertNoted('start 1', 'start 2', 'end 1', 'end 2');
    }

    public function testStopEndsTheRunAfterTheCurrentTick(): void
    {
        EventLoop::defer(function (): void {
            EventLoop::getDriver()->stop();
            EventLoop::defer($this->noting('next tick'));
        });
        EventLoop::defer($this->noting('same tick'));
        EventLoop::run();
        $this->assertNoted('same tick');
        self::assertFalse(EventLoop::getDriver()->isRunning());
        EventLoop::run();
        $this->assertNoted('next tick');
    }

    public function testEmptyLoopCollectsAbandonedFibersAndRunsWhatTheyQueue(): void
    {
        $waits = [
            'suspension' => fn () => EventLoop::getSuspension()->suspend(),
            'await' => fn () => (new DeferredFuture())->getFuture()->await(),
            'combinator' => fn () => Future\await([(new DeferredFuture())->getFuture()]),
            'cancellable' => fn () => (new DeferredFuture())->getFuture()->await(new CompositeCancellation()),
            'bare fiber' => fn () => \Fiber::suspend(),
        ];
        foreach ($waits as $name => $wait) {
            async(function () use ($name, $wait): void {
                try {
                    $wait();
                } finally {
                    EventLoop::defer($this->noting($name));
                }
            });
            EventLoop::run();
            $this->assertNoted($name);
        }
    }

    public function testStoppedLoopDoesNotRestartAfterCollecting(): void
    {
        EventLoop::defer(function (): void {
            $garbage = new OnDestruct(fn () => EventLoop::defer($this->noting('restarted')));
            $garbage->held = $garbage;
            EventLoop::getDriver()->stop();
        });
        EventLoop::run();
        $this->assertNoted();
        EventLoop::run();
        $this->assertNoted('restarted');
    }

    public function testDriverKeepsRunningOnceMainHasAwaited(): void
    {
        $driver = EventLoop::getDriver();
        self::assertFalse($driver->isRunning());
        delay(0);
        self::assertTrue($driver->isRunning());
        self::assertThrows(\Error::class, "Can't swap the event loop driver", fn () => EventLoop::setDriver($driver));
        EventLoop::run();
        self::assertFalse($driver->isRunning());
    }

    public function testRunIsRefusedInsideFibers(): void
    {
        self::assertThrows(\Error::class, 'within a fiber', (new \Fiber(EventLoop::run(...)))->start(...));
        self::assertThrows(\Error::class, 'already running', async(EventLoop::run(...))->await(...));
    }
}
