<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

final class CancellationTest extends OffloadTestCase
{
    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testATimeoutStopsTheTaskAndRunsFinally(array $ini): void
    {
        $php = $this->script(<<<'PHP'
            function spin() { for ($i = 0;; $i++); }
            function numbers() { while (true) { yield [rand()]; } }
            function busy(string $way) {
                while ($way === 'calling') {
                    max(str_repeat('x', rand(9, 99)), usleep(300), "$way{$way[usleep(300) ?? 0]}");
                }
                match ($way) {
                    'sleeping' => oxphp_sleep(60),
                    'delaying' => Amp\delay(60),
                    'awaiting' => run(fn () => oxphp_sleep(60)),
                    'spinning' => spin(),
                    'generating' => iterator_count(numbers()),
                    'nesting' => (new Fiber(fn () => (new Fiber(spin(...)))->start()))->start(),
                };
            }
            foreach (['sleeping', 'delaying', 'awaiting', 'spinning', 'calling', 'generating', 'nesting'] as $way) {
                $id = oxphp_async(function () use ($way) {
                    try {
                        raise("$way up");
                        busy($way);
                    } catch (OxPHP\Async\AsyncException $e) {
                        oxphp_usleep(100);
                        echo "$way: {$e->getMessage()}\n";
                    } finally {
                        raise("$way down");
                    }
                });
                waitFor("$way up");
                try {
                    oxphp_async_await($id, 0.005);
                } catch (OxPHP\Async\TimeoutException $e) {
                    waitFor("$way down");
                }
            }
            echo $e->getMessage();
            PHP)->ini($ini);
        self::mayInterruptLate($ini) && $php->env(['ASYNC_GRACE_MS' => '3000']);

        self::assertPrints(<<<'TEXT'
            sleeping: Async task cancelled
            delaying: Async task cancelled
            awaiting: Async task cancelled
            spinning: Async task cancelled
            calling: Async task cancelled
            generating: Async task cancelled
            nesting: Async task cancelled
            oxphp_async_await(): promise %d timed out
            TEXT, $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testATimeoutStopsTheCoroutinesThatHoldUpTheTask(array $ini): void
    {
        $php = $this->script(<<<'PHP'
            function spin(string $way) {
                try {
                    raise("$way up");
                    while (true) {}
                } finally {
                    usleep(10_000);
                    echo 'coroutine, ';
                }
            }
            function busy(string $way) {
                $spin = fn () => spin($way);
                match ($way) {
                    'async' => Amp\async($spin)->await(),
                    'nested' => Amp\async(function () use ($spin) {
                        try { Amp\async($spin)->await(); } finally { usleep(10_000); echo 'outer, '; }
                    })->await(),
                    'fiber' => Amp\async(fn () => (new Fiber($spin))->start())->await(),
                    'map' => Amp\Future::complete()->map($spin)->await(),
                    'catch' => Amp\Future::error(new Exception())->catch($spin)->await(),
                    'finally' => Amp\Future::complete()->finally($spin)->await(),
                    'two' => Amp\Future\await([Amp\async($spin), Amp\async($spin)]),
                    'unawaited' => [Amp\async($spin)->map(fn () => 1), oxphp_sleep(60)],
                };
            }
            $sibling = oxphp_async(fn () => waitFor('end') ?? 'sibling');
            foreach (['async', 'nested', 'fiber', 'map', 'catch', 'finally', 'two', 'unawaited'] as $way) {
                $id = oxphp_async(function () use ($way) {
                    try {
                        busy($way);
                    } catch (OxPHP\Async\AsyncException $e) {
                        Amp\async(fn () => usleep(10_000) ?? oxphp_usleep(100))->await();
                        echo "$way: {$e->getMessage()}\n";
                    } finally {
                        raise("$way down");
                    }
                });
                timeOut($id, $way);
            }
            raise('end');
            echo oxphp_async_await($sibling);
            PHP, workers: 1)->ini($ini);

        self::assertPrints(<<<'TEXT'
            coroutine, async: Async task cancelled
            coroutine, outer, nested: Async task cancelled
            coroutine, fiber: Async task cancelled
            coroutine, map: Async task cancelled
            coroutine, catch: Async task cancelled
            coroutine, finally: Async task cancelled
            coroutine, coroutine, two: Async task cancelled
            coroutine, unawaited: Async task cancelled
            sibling
            TEXT, $php);
    }

    public function testAnotherTasksCoroutineIsLeftAlone(): void
    {
        $php = $this->script(<<<'PHP'
            $sleeper = oxphp_async(fn () => Amp\async(fn () => raise('asleep') ?? oxphp_sleep(60))->await());
            waitFor('asleep');
            $busy = oxphp_async(fn () => Amp\async(fn () => raise('up') ?? blockUntil('go') ?? 'done')->await());
            waitFor('up');
            show(fn () => oxphp_async_await($sleeper, 0.005));
            oxphp_usleep(50_000);
            raise('go');
            echo oxphp_async_await($busy);
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            TimeoutException: %s
            done
            TEXT, $php);
    }

    public function testPoolsDoNotSwallowTheCancellation(): void
    {
        $php = $this->script(<<<'PHP'
            function usePool(string $way, Closure $stall) {
                if ($way === 'destroy') {
                    $pool = new OxPHP\Shared\Pool(fn () => new stdClass(), $stall);
                    $pool->with(fn () => null);
                    return $pool->evict();
                }
                $pool = new Async\Pool(...['factory' => fn () => 1, 'min' => 1, $way => $stall]);
                $pool->setCircuitBreakerStrategy(new Voltaic\ConsecutiveFailures(1, 60));
                try {
                    $pool->release($pool->acquire());
                } finally {
                    echo "{$pool->getState()->name} {$pool->activeCount()} ";
                }
            }
            foreach (['beforeAcquire', 'beforeRelease', 'destroy'] as $way) {
                $id = oxphp_async(function () use ($way) {
                    show(fn () => usePool($way, fn () => raise("$way up") ?? oxphp_sleep(60)));
                    raise("$way down");
                });
                timeOut($id, $way);
            }
            PHP);

        self::assertPrints(<<<'TEXT'
            ACTIVE 0 AsyncException: Async task cancelled
            ACTIVE 0 AsyncException: Async task cancelled
            AsyncException: Async task cancelled
            TEXT, $php);
    }

    public function testAQueuedTaskNeverStarts(): void
    {
        $php = $this->script(<<<'PHP'
            $blocker = oxphp_async(fn () => raise('up') ?? blockUntil('go'));
            waitFor('up');
            show(fn () => oxphp_async_await(oxphp_async(fn () => raise('ran')), 0.005));
            raise('go');
            oxphp_async_await($blocker);
            show(fn () => run(fn () => raised('ran')));
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            TimeoutException: oxphp_async_await(): promise %d timed out
            false
            TEXT, $php);
    }

    public function testAnOwnersEndCancelsItsTasks(): void
    {
        $php = $this->script(<<<'PHP'
            function linger(string $name) {
                try { raise($name); oxphp_sleep(60); } finally { echo "$name stopped\n"; raise("$name stopped"); }
            }
            run(fn () => oxphp_async(fn () => linger('child')) . waitFor('child'));
            waitFor('child stopped');
            oxphp_async(fn () => oxphp_async(fn () => linger('grandchild')) . oxphp_sleep(60));
            waitFor('grandchild');
            echo "end\n";
            PHP);

        self::assertPrints(<<<'TEXT'
            child stopped
            end
            grandchild stopped
            TEXT, $php);
    }

    public function testAStuckWorkerIsReplaced(): void
    {
        $php = $this->script(<<<'PHP'
            $first = run(workerId(...));
            $sibling = oxphp_async(fn () => oxphp_sleep(60));
            $stuck = oxphp_async(fn () => exec(': > "$FLAGS/up"; exec sleep 60'));
            waitFor('up');
            show(fn () => oxphp_async_await($stuck, 0.005));
            show(fn () => oxphp_async_await($sibling));
            show(fn () => run(workerId(...)) !== $first);
            $counter = fn (string $name) => Voltaic\stats()["oxphp_async_tasks_{$name}_total"];
            show(fn () => array_map($counter, ['dispatched', 'completed', 'failed', 'cancelled', 'stranded']));
            PHP, workers: 1)->env(['ASYNC_GRACE_MS' => '50']);

        self::assertPrints(<<<'TEXT'
            TimeoutException: %s
            AsyncException: Async task failed: [%s] its worker was stuck in another task, which had been cancelled
            true
            [4,2,1,1,1]
            TEXT, $php);
    }

    public function testAnInnocentBlockingCallIsLeftAlone(): void
    {
        $php = $this->script(<<<'PHP'
            $sleeper = oxphp_async(fn () => oxphp_sleep(60));
            $blocker = oxphp_async(fn () => raise('up') ?? time_nanosleep(0, 300_000_000));
            waitFor('up');
            show(fn () => oxphp_async_await($sleeper, 0.005));
            show(fn () => oxphp_async_await($blocker));
            PHP, workers: 1)->env(['ASYNC_GRACE_MS' => '50']);

        self::assertPrints(<<<'TEXT'
            TimeoutException: %s
            true
            TEXT, $php);
    }
}
