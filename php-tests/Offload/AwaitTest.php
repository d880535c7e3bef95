<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

final class AwaitTest extends OffloadTestCase
{
    public function testDeliversEachResultOnce(): void
    {
        $php = $this->script(<<<'PHP'
            $ids = [1, 2, 3];
            $id = oxphp_async(fn (int $a, int $b = 5, int $c = 0) => [count($ids), $a, $b, $c], '1', c: 9);
            show(fn () => oxphp_async_await($id));
            show(fn () => oxphp_async_await($id));
            foreach ([0.0, null, -1, INF, PHP_INT_MAX] as $noLimit) {
                echo oxphp_async_await(oxphp_async(fn () => oxphp_usleep(2000) ?? '.'), $noLimit);
            }
            PHP);

        self::assertPrints(<<<'TEXT'
            [3,1,5,9]
            AsyncException: Async task failed: [OxPHP\Async\AsyncException] unknown or already-awaited promise id %d
            .....
            TEXT, $php);
    }

    public function testAFailureKeepsItsOrigin(): void
    {
        $php = $this->script(<<<'PHP'
            function inner() { throw new RangeException('out', 7, new LogicException('cause')); }
            try {
                run(fn () => inner(new stdClass()));
            } catch (OxPHP\Async\AsyncException $e) {
                $origin = $e->getPrevious();
                show(fn () => [$e->getMessage(), $e->getCode(), $origin::class, $origin->getCode()]);
                show(fn () => [$origin->getFile() === __FILE__, $origin->getLine()]);
                show(fn () => $origin->getTrace()[0]['function']);
                show(fn () => throw $origin->getPrevious());
            }
            show(fn () => run(fn () => run(fn () => throw new Error('deep'))));
            PHP);

        self::assertPrints(<<<'TEXT'
            ["Async task failed: [RangeException] out",0,"RangeException",7]
            [true,1]
            "inner"
            LogicException: cause
            AsyncException: Async task failed: [OxPHP\Async\AsyncException] Async task failed: [Error] deep
            TEXT, $php);
    }

    public function testAllKeepsOrderAndCancelsTheRestOnFailure(): void
    {
        $php = $this->script(<<<'PHP'
            show(fn () => oxphp_async_await_all([]));
            $a = oxphp_async(fn () => waitFor('b') ?? 'a');
            $b = oxphp_async(fn () => raise('b') ?? 'b');
            show(fn () => oxphp_async_await_all(['x' => $a, 'y' => $b]) === [$a => 'a', $b => 'b']);

            $slow = oxphp_async(function () { try { raise('up'); oxphp_sleep(60); } finally { raise('down'); } });
            $bad = oxphp_async(fn () => waitFor('up') ?? throw new Exception('no'));
            show(fn () => oxphp_async_await_all([$bad, $slow]));
            waitFor('down');
            show(fn () => oxphp_async_await($slow));
            show(fn () => oxphp_async_await_all([oxphp_async(fn () => oxphp_sleep(60))], 0.01));
            show(fn () => oxphp_async_await_all([$twice = oxphp_async(fn () => 1), $twice]));
            PHP);

        self::assertPrints(<<<'TEXT'
            []
            true
            AsyncException: Async task failed: [Exception] no
            AsyncException: %s unknown or already-awaited promise id %d
            TimeoutException: oxphp_async_await_all(): promise %d timed out
            AsyncException: %s unknown or already-awaited promise id %d
            TEXT, $php);
    }

    public function testRaceLeavesTheLosersAwaitable(): void
    {
        $php = $this->script(<<<'PHP'
            $slow = oxphp_async(fn () => waitFor('go') ?? 'slow');
            $fast = oxphp_async(fn () => 'fast');
            show(fn () => oxphp_async_await_race([$slow, $slow]));
            show(fn () => oxphp_async_await_race([$slow, 999]));
            show(fn () => oxphp_async_await_race([$slow, $fast]) === ['id' => $fast, 'value' => 'fast']);
            show(fn () => oxphp_async_await_race([$slow, oxphp_async(fn () => throw new Exception('first'))]));
            raise('go');
            show(fn () => oxphp_async_await($slow));
            $never = oxphp_async(fn () => oxphp_sleep(60));
            show(fn () => oxphp_async_await_race([$never], 0.01));
            show(fn () => oxphp_async_await_race([$never]));
            show(fn () => oxphp_async_await_race([]));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: oxphp_async_await_race(): unknown or already-awaited promise id %d
            AsyncException: oxphp_async_await_race(): unknown or already-awaited promise id 999
            true
            AsyncException: Async task failed: [Exception] first
            "slow"
            TimeoutException: oxphp_async_await_race(): all promises timed out
            AsyncException: oxphp_async_await_race(): unknown or already-awaited promise id %d
            AsyncException: oxphp_async_await_race(): promise_ids array must not be empty
            TEXT, $php);
    }

    public function testAnyCollectsFailures(): void
    {
        $php = $this->script(<<<'PHP'
            $fail = fn (string $message, ?string $after = null) => oxphp_async(function () use ($message, $after) {
                $after && waitFor($after);
                raise($message);
                throw new DomainException($message);
            });
            $describe = fn (array $errors) => array_map(fn ($e) => $e::class . ' ' . $e->getMessage(), $errors);

            $ids = [$fail('late', after: 'early'), $fail('early')];
            try {
                oxphp_async_await_any($ids);
            } catch (OxPHP\Async\AggregateAsyncException $e) {
                show(fn () => [$e->getMessage(), $describe($e->getErrors())]);
                show(fn () => [$e->getPromiseIds() === $ids, array_keys($e->getErrorMap()) === $ids]);
            }

            [$bad, $pending] = [$fail('bad'), oxphp_async(fn () => waitFor('go') ?? 'later')];
            show(fn () => oxphp_async_await_any([$bad, $pending, oxphp_async(fn () => 'good')])['value']);
            raise('go');
            show(fn () => oxphp_async_await($pending));
            show(fn () => oxphp_async_await($bad));

            [$bad, $never] = [$fail('seen'), oxphp_async(fn () => oxphp_sleep(60))];
            run(fn () => 'after the failure');
            try {
                oxphp_async_await_any([$never, $bad], 0.01);
            } catch (OxPHP\Async\TimeoutException $e) {
                show(fn () => [$e->getMessage(), $e->getCancelledPromiseIds() === [$never]]);
                show(fn () => $describe($e->getPartialErrors()) === [$bad => 'DomainException seen']);
            }
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            ["All 2 promises rejected",["DomainException late","DomainException early"]]
            [true,true]
            "good"
            "later"
            AsyncException: %s unknown or already-awaited promise id %d
            ["oxphp_async_await_any timed out (1 pending, 1 rejected before timeout)",true]
            true
            TEXT, $php);
    }

    public function testBadArgumentsLeaveThePromiseAlone(): void
    {
        $php = $this->script(<<<'PHP'
            $id = oxphp_async(fn () => 'intact');
            show(fn () => oxphp_async_await($id, NAN));
            show(fn () => oxphp_async_await_all([$id, '2']));
            show(fn () => oxphp_async_await_any([$id, null]));
            show(fn () => oxphp_sleep(NAN));
            show(fn () => oxphp_async_await($id));
            PHP);

        self::assertPrints(<<<'TEXT'
            ValueError: oxphp_async_await(): Argument #2 ($timeout) must not be NAN
            TypeError: oxphp_async_await_all(): Argument #1 ($promise_ids) must contain only ints, string found
            TypeError: oxphp_async_await_any(): Argument #1 ($promise_ids) must contain only ints, null found
            ValueError: oxphp_sleep(): Argument #1 ($seconds) must not be NAN
            "intact"
            TEXT, $php);
    }

    public function testAWaitSuspendsOnlyItsCoroutine(): void
    {
        $php = $this->script(<<<'PHP'
            $id = oxphp_async(fn () => blockUntil('loop ran') ?? 'done');
            Amp\async(function () use ($id) {
                show(fn () => oxphp_async_await($id));
                raise('loop ran');
            });
            show(fn () => oxphp_async_await($id));
            show(fn () => run(fn () => Amp\async(fn () => Amp\delay(0.001) ?? 'Amp works there')->await()));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: %s unknown or already-awaited promise id %d
            "done"
            "Amp works there"
            TEXT, $php);
    }

    public function testAwaitsWhereNoFiberCanSwitch(): void
    {
        $php = $this->script(<<<'PHP'
            new class {
                public function __destruct() {
                    show(fn () => oxphp_usleep(1) ?? run(fn () => 'in a destructor'));
                    show(fn () => oxphp_async_await(oxphp_async(fn () => oxphp_sleep(60)), 0.005));
                }
            };
            register_shutdown_function(fn () => show(fn () => run(fn () => 'at shutdown')));
            PHP);

        self::assertPrints("\"in a destructor\"\nTimeoutException: %s\n\"at shutdown\"", $php);
    }

    public function testWorksOnAnotherDriver(): void
    {
        $php = $this->script('echo run(fn () => run(fn () => 1)), Voltaic\offload(fn () => 2)->await();');

        self::assertPrints('12', $php->env(['REVOLT_DRIVER' => 'Revolt\EventLoop\Driver\StreamSelectDriver']));
    }

    public function testTasksNestOnOneWorker(): void
    {
        $php = $this->script(<<<'PHP'
            function fibonacci(int $n): int {
                return $n < 2 ? $n : array_sum(oxphp_async_await_all([
                    oxphp_async(fn () => fibonacci($n - 1)),
                    oxphp_async(fibonacci(...), $n - 2),
                ]));
            }
            echo run(fn () => fibonacci(8));
            PHP, workers: 1);

        self::assertPrints('21', $php);
    }

    public function testOffloadGivesAFuture(): void
    {
        $php = $this->script(<<<'PHP'
            use function Voltaic\offload;
            show(fn () => array_sum(Amp\Future\await([offload(fn () => 1), offload(fn () => 2)])));
            show(fn () => offload(fn () => throw new Exception('no'))->await());

            $source = new Amp\DeferredCancellation();
            $future = offload(function () {
                try { raise('up'); while (true); } finally { raise('down'); }
            }, $source->getCancellation());
            waitFor('up');
            $source->cancel();
            show(fn () => $future->await());
            waitFor('down');
            show(fn () => offload(fn () => raise('ran'), $source->getCancellation())->await());
            show(fn () => offload(fn () => oxphp_sleep(60), new Amp\TimeoutCancellation(0.01))->await());
            show(fn () => raised('ran'));

            offload(fn () => 'the loop waits for it')->map(fn ($text) => print $text);
            Revolt\EventLoop::run();
            PHP);

        self::assertPrints(<<<'TEXT'
            3
            AsyncException: Async task failed: [Exception] no
            CancelledException: The operation was cancelled
            CancelledException: The operation was cancelled
            CancelledException: The operation was cancelled
            false
            the loop waits for it
            TEXT, $php);
    }

    public function testMemoryStaysFlat(): void
    {
        $php = $this->script(<<<'PHP'
            $cancellation = new Amp\DeferredCancellation();
            $round = function () use ($cancellation) {
                // A worker's cache of contexts fills and empties many times in a round, so its peaks are compared.
                for ($i = $peak = 0; $i < 500; $i++) {
                    $parent = fn (string $text) => [$text, $i, run(fn () => memory_get_usage())];
                    $peak = max($peak, run($parent, str_repeat('x', 100))[2]);
                    Voltaic\offload(fn () => $i, $cancellation->getCancellation())->await();
                    oxphp_async_await_any([oxphp_async(fn () => throw new Exception()), oxphp_async(fn () => 1)]);
                }
                gc_collect_cycles();
                return [memory_get_usage(), $peak];
            };
            [$before, $after] = [$round(), $round()];
            show(fn () => [$after[0] - $before[0] < 4000, $after[1] - $before[1] < 4000]);
            PHP, workers: 1);

        self::assertPrints('[true,true]', $php);
    }
}
