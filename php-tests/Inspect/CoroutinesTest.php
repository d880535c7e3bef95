<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use Amp\ByteStream\ReadableResourceStream;
use Amp\ByteStream\WritableResourceStream;
use Amp\DeferredFuture;
use Amp\Future;
use Async\Pool;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Revolt\EventLoop\Driver\TracingDriver;
use Voltaic\NativeDriver;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;
use function Voltaic\coroutines;

final class CoroutinesTest extends TestCase
{
    private static function entryOf(object $futureOrFiber): array
    {
        return array_column(coroutines(), null, 'id')[spl_object_id($futureOrFiber)];
    }

    /** What the task waits for once it has started, apart from how long it has. */
    private static function waitOf(\Closure $task): array
    {
        $future = async($task)->ignore();
        delay(0);
        return array_diff_key(self::entryOf($future)['wait'], ['elapsed' => true]);
    }

    public function testTaskFromQueuedToGone(): void
    {
        $gate = new DeferredFuture();
        $line = __LINE__ + 1;
        $task = async(function () use ($gate, &$task): string {
            $gate->getFuture()->await();
            return self::entryOf($task)['state'];
        });
        $expected = ['id' => spl_object_id($task), 'state' => 'queued', 'file' => __FILE__, 'line' => $line];
        self::assertSame($expected + ['wait' => null, 'stack' => []], self::entryOf($task));

        delay(0);
        $entry = self::entryOf($task);
        self::assertSame(['waiting', $line], [$entry['state'], $entry['line']]);
        self::assertCount(2, $entry['stack']);
        self::assertSame(
            ['file' => __FILE__, 'line' => $line + 1, 'function' => 'await', 'class' => Future::class, 'type' => '->'],
            $entry['stack'][0],
        );

        $gate->complete();
        self::assertSame('ready', self::entryOf($task)['state']);
        self::assertSame('running', $task->await());
        self::assertNotContains(spl_object_id($task), array_column(coroutines(), 'id'));
    }

    public function testMain(): void
    {
        self::assertSame([0, 'running'], [coroutines()[0]['id'], coroutines()[0]['state']]);

        EventLoop::queue(fn () => $this->note(coroutines()[0]['wait']));
        EventLoop::run();
        $this->assertNoted(['type' => 'loop']);

        $task = async(coroutines(...));
        $main = $task->await()[0];
        self::assertSame([spl_object_id($task)], $main['wait']['coroutines']);
        self::assertSame([__LINE__ - 2, 'await'], [$main['stack'][0]['line'], $main['stack'][0]['function']]);
    }

    public function testTimeIsCountedFromTheWaitAlone(): void
    {
        delay(0);
        usleep(50_000);
        $start = hrtime(true);
        $task = async(delay(...), 100);
        delay(0);
        usleep(20_000);
        $wait = self::entryOf($task)['wait'];
        $passed = (hrtime(true) - $start) / 1e9;
        self::assertSame('timer', $wait['type']);
        self::assertTrue($wait['elapsed'] >= 0.02 && $wait['elapsed'] <= $passed, "{$wait['elapsed']} of $passed");
        self::assertTrue($wait['remaining'] <= 99.98 && $wait['remaining'] >= 100 - $passed);
    }

    public function testEachWaitStartsTheClockAgain(): void
    {
        $task = async(function () use (&$start): void {
            delay(0.03);
            $start = hrtime(true);
            delay(100);
        });
        $later = async(delay(...), 100);
        while (!$start) {
            delay(0.01);
        }
        delay(0.001);
        $elapsed = self::entryOf($task)['wait']['elapsed'];
        self::assertTrue($elapsed > 0 && $elapsed <= (hrtime(true) - $start) / 1e9);
        self::assertGreaterThan($elapsed, self::entryOf($later)['wait']['elapsed']);
    }

    public function testFuturesLeadToTheirCoroutines(): void
    {
        [$first, $second] = [async(delay(...), 100), async(delay(...), 100)];
        $derived = $first->map(fn () => 1)->finally(fn () => 2);
        $origin = ['type' => 'future', 'file' => __FILE__, 'line' => __LINE__ - 1, 'pending' => 1];
        self::assertSame($origin + ['coroutines' => [spl_object_id($first)]], self::waitOf($derived->await(...)));

        $gate = new DeferredFuture();
        self::assertSame([], self::waitOf($gate->getFuture()->await(...))['coroutines']);

        $wait = self::waitOf(fn () => Future\await([$first, $second, $gate->getFuture(), Future::complete()]));
        self::assertSame(['futures', 3], [$wait['type'], $wait['pending']]);
        self::assertEqualsCanonicalizing([spl_object_id($first), spl_object_id($second)], $wait['coroutines']);
    }

    public function testStreams(): void
    {
        [$near, $far] = self::socketPair();
        $stream = ['type' => 'stream', 'stream' => (int) $near];
        $reader = new ReadableResourceStream($near);
        self::assertSame($stream + ['until' => 'readable'], self::waitOf($reader->read(...)));
        $writer = new WritableResourceStream($near);
        self::assertSame(
            $stream + ['until' => 'writable'],
            self::waitOf(fn () => $writer->write(str_repeat('x', 8 << 20))),
        );
    }

    public function testSuspensionsAreNamedAfterTheWatcherThatResumesThem(): void
    {
        [$near, $far] = self::socketPair();
        $kept = new \ArrayObject();
        $through = fn (\Closure $watch) => self::waitOf(function () use ($watch, $kept): void {
            $watch($kept[] = $suspension = EventLoop::getSuspension());
            $suspension->suspend();
        })['type'];
        self::assertSame('suspension', $through(fn () => null));
        self::assertSame('timer', $through(fn ($suspension) => EventLoop::delay(100, $suspension->resume(...))));
        self::assertSame('stream', $through(function ($suspension) use ($near): void {
            EventLoop::delay(100, static fn () => $suspension->throw(new \Exception('Timed out')));
            EventLoop::onReadable($near, static fn () => $suspension->resume());
        }));
    }

    /** @requires extension pcntl */
    public function testSignals(): void
    {
        $wait = self::waitOf(fn () => trapSignal([SIGUSR1, SIGUSR2]));
        self::assertSame('signal', $wait['type']);
        self::assertEqualsCanonicalizing([SIGUSR1, SIGUSR2], $wait['signals']);
    }

    public function testPool(): void
    {
        $pool = new Pool(factory: fn () => new \stdClass(), max: 1);
        $held = $pool->acquire();
        self::assertSame(['type' => 'pool', 'class' => Pool::class], self::waitOf($pool->acquire(...)));
    }

    public function testOffloadedTaskAndChannel(): void
    {
        $output = Php::code(<<<'PHP'
            Amp\async((new OxPHP\Shared\Channel(1))->recv(...));
            $task = Amp\async(oxphp_async_await(...), oxphp_async(fn () => oxphp_sleep(100)), 50.0);
            Amp\delay(0);
            echo Voltaic\dump();
            PHP)->env(['ASYNC_WORKERS' => '1'])->output();
        self::assertMatchesRegularExpression('/waiting .* for an offloaded task, [\d.]+ s left/', $output);
        self::assertStringContainsString('for a channel receive (OxPHP\Shared\Channel)', $output);
    }

    public function testFibersOfTheUsersOwnKeepTheirOwnStacks(): void
    {
        $line = __LINE__ + 1;
        $inner = new \Fiber(fn () => \Fiber::suspend(array_column(coroutines(), null, 'id')));
        $outer = async(fn () => $inner->start());
        $seen = $outer->await();
        $describe = fn (object $key) => [
            $seen[spl_object_id($key)]['state'],
            $seen[spl_object_id($key)]['line'],
            $seen[spl_object_id($key)]['stack'][0]['function'],
            count($seen[spl_object_id($key)]['stack']),
        ];
        self::assertSame(['running', $line, 'Voltaic\coroutines', 2], $describe($inner));
        self::assertSame(['running', $line + 1, 'start', 2], $describe($outer));
        self::assertSame('suspended', self::entryOf($inner)['state']);
    }

    public function testCallbackInsideGenerators(): void
    {
        $inner = fn () => yield delay(100);
        $outer = fn () => yield from $inner();
        $line = __LINE__ + 1;
        EventLoop::defer(function () use ($outer, &$fiber): void {
            $fiber = \Fiber::getCurrent();
            $outer()->current();
        });
        delay(0);
        $entry = self::entryOf($fiber);
        self::assertSame([$line, 'timer', 5], [$entry['line'], $entry['wait']['type'], count($entry['stack'])]);
    }

    public function testOtherDrivers(): void
    {
        foreach ([new TracingDriver(new NativeDriver()), new StreamSelectDriver()] as $driver) {
            self::resetLoop($driver);
            $task = async(fn () => delay(100));
            delay(0);
            $waits = array_column(array_column(coroutines(), 'wait'), 'type');
            self::assertContains('timer', $waits, $driver::class);
        }
    }
}
