<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;

/** Nothing hangs, piles up or is turned away, and the workers can be seen. */
final class ProgressTest extends OffloadTestCase
{
    public function testAWaitThatNoTaskCanEndIsADeadlock(): void
    {
        $php = $this->script(<<<'PHP'
            $channel = new OxPHP\Shared\Channel(1);
            show(fn () => run(fn () => run(fn () => $channel->recv()->isOk())));
            PHP);

        self::assertPrints(
            'Error: Event loop terminated without resuming %AWorker %AOxPHP\Shared\Channel->recv()%A',
            $php,
        );
    }

    public function testSoIsOneThatBlocks(): void
    {
        $php = $this->script(<<<'PHP'
            $channel = new OxPHP\Shared\Channel(1);
            pcntl_signal(SIGUSR1, fn () => show(fn () => run(fn () => $channel->recv()->isOk())));
            posix_kill(getmypid(), SIGUSR1);
            pcntl_signal_dispatch();
            PHP);

        self::assertPrints('Error: oxphp_async_await(): deadlock, %s', $php);
    }

    public function testAWaitThatSomethingCanStillEndIsNot(): void
    {
        $php = $this->script(<<<'PHP'
            $channel = new OxPHP\Shared\Channel(1);
            run(fn () => Revolt\EventLoop::delay(0.02, function () use ($channel) { $channel->send('timer'); }));
            echo $channel->recv()->value(), "\n";
            function receive($channel) {
                return Voltaic\offload(fn () => $channel->recv()->value(), new Amp\TimeoutCancellation(0.02))->await();
            }
            show(fn () => receive($channel));
            show(fn () => run(fn () => receive($channel)));
            PHP);

        self::assertPrints(<<<'TEXT'
            timer
            CancelledException: The operation was cancelled
            AsyncException: Async task failed: [Amp\CancelledException] The operation was cancelled
            TEXT, $php);
    }

    /** @group slow */
    public function testBusyWorkersAreNeverTakenForDeadlocked(): void
    {
        $php = $this->script(<<<'PHP'
            $ring = array_map(fn () => new OxPHP\Shared\Channel(1), range(0, 3));
            $ids = array_map(fn (int $i) => oxphp_async(function () use ($ring, $i) {
                while (($item = $ring[$i]->recv())->isOk()) {
                    usleep(mt_rand(0, 150));
                    $ring[$i + 1]->send($item->value() + 1);
                }
                $ring[$i + 1]->close();
            }), range(0, 2));
            for ($total = 0; $total < 3000;) {
                $ring[0]->send($total);
                $total = $ring[3]->recv()->value();
            }
            $ring[0]->close();
            echo $total, ' ', count(oxphp_async_await_all($ids));
            PHP, workers: 3);

        self::assertPrints('3000 3', $php);
    }

    public function testUnawaitedResultsAreCountedAndBounded(): void
    {
        $php = $this->script(<<<'PHP'
            $unawaited = fn () => Voltaic\stats()['async_unawaited_results'];
            $ids = [];
            show(function () use (&$ids, $unawaited) {
                while (count($ids) < 100) {
                    $ids[] = oxphp_async(fn () => str_repeat('x', 1 << 20));
                    while ($unawaited() < count($ids)) { usleep(200); }
                }
            });
            show(fn () => [$unawaited(), Voltaic\stats()['async_unawaited_bytes'] >> 20]);
            show(fn () => array_sum(array_map(strlen(...), oxphp_async_await_all($ids))) >> 20);
            show(fn () => [$unawaited(), run(fn () => 'accepted')]);
            PHP)->env(['SHARED_MAX_BYTES' => '4M']);

        self::assertPrints(<<<'TEXT'
            AsyncException: Failed to dispatch async task: 4 results that nobody has awaited take %d bytes, %s
            [4,4]
            4
            [0,"accepted"]
            TEXT, $php);
    }

    public function testOffloadStartsWorkersAsTheyAreNeeded(): void
    {
        $php = $this->script(<<<'PHP'
            $workers = fn () => array_sum(Voltaic\stats()['async_workers']);
            show(fn () => [Voltaic\offload(fn () => 1)->await(), Voltaic\offload(fn () => 2)->await(), $workers()]);
            $most = Voltaic\stats()['oxphp_async_tasks_in_flight_limit'] / 256;
            $futures = array_map(fn () => Voltaic\offload(fn () => blockUntil('go')), range(0, min($most, 3)));
            while (Voltaic\stats()['async_workers']['busy'] < min($most, 4)) { oxphp_usleep(1000); }
            raise('go');
            Amp\Future\await($futures);
            show(fn () => $workers() - min($most, 4));
            show(fn () => oxphp_async(fn () => 1));
            PHP);

        $disabled = 'AsyncException: Async pool is disabled. Set ASYNC_WORKERS > 0 to enable.';
        self::assertPrints("[1,2,1]\n0\n$disabled", $php->env(['ASYNC_WORKERS' => null]));
        self::assertPrints($disabled, $this->script('show(fn () => Voltaic\offload(fn () => 1));', workers: 0));
    }

    public function testTasksPastTheLimitsWaitInOrderAndCanBeCancelled(): void
    {
        $php = $this->script(<<<'PHP'
            $futures = [Voltaic\offload(fn () => raise('up') ?? blockUntil('go'))];
            waitFor('up');
            $cancellation = new Amp\DeferredCancellation();
            foreach (range(1, 9) as $i) {
                $futures[] = Voltaic\offload(fn () => print $i, $i % 3 ? null : $cancellation->getCancellation());
            }
            show(fn () => [Voltaic\stats()['oxphp_async_tasks_in_flight'], Voltaic\stats()['async_tasks_waiting']]);
            show(fn () => oxphp_async(fn () => 1));
            $cancellation->cancel();
            oxphp_usleep(1);
            raise('go');
            echo ' ' . implode(array_keys(Amp\Future\awaitAll($futures)[0]));
            PHP, workers: 1)->env(['ASYNC_QUEUE_CAPACITY' => '2']);

        self::assertPrints(<<<'TEXT'
            [3,7]
            AsyncException: Failed to dispatch async task (pool full)
            124578 369
            TEXT, $php);
    }

    public function testNestedDispatchCannotDeadlock(): void
    {
        $php = $this->script(<<<'PHP'
            function leaves(int $depth): int {
                $children = $depth ? array_map(fn () => Voltaic\offload(fn () => leaves($depth - 1)), [1, 2]) : [];
                return $depth ? array_sum(Amp\Future\await($children)) : 1;
            }
            echo array_sum(Amp\Future\await(array_map(fn () => Voltaic\offload(fn () => leaves(5)), range(1, 5))));
            PHP)->env(['ASYNC_QUEUE_CAPACITY' => '1', 'ASYNC_MAX_FIBERS' => '1']);

        self::assertPrints('160', $php);
    }

    /** @group slow */
    public function testAHundredThousandTasksAtOnceComplete(): void
    {
        $count = Environment::isInstrumented() ? 2_000 : 100_000;
        $php = $this->script(<<<'PHP'
            $futures = array_map(fn (int $n) => Voltaic\offload(fn () => $n), range(1, (int) $argv[1]));
            echo array_sum(Amp\Future\await($futures));
            PHP)->arguments("$count");

        self::assertPrints((string) ($count * ($count + 1) / 2), $php);
    }

    public function testAWorkerThatKeepsEndingBeforeItsFirstTaskIsNotRespawnedInALoop(): void
    {
        $bootstrap = $this->directory->write('bootstrap.php', <<<'PHP'
            <?php
            Revolt\EventLoop::defer(fn () => throw new Exception('no database'));
            PHP);
        $php = $this->script(<<<'PHP'
            try { run(fn () => 1); } catch (OxPHP\Async\AsyncException) {}
            do {
                usleep(1000);
                $stats = Voltaic\stats();
            } while ($stats['async_worker_restarts'] < 3 || array_sum($stats['async_workers']));
            usleep(250_000);
            show(fn () => Voltaic\stats()['async_worker_restarts'] - $stats['async_worker_restarts'] <= 1);
            file_put_contents(getenv('FLAGS') . '/bootstrap.php', '<?php Amp\async(fn () => exit);');
            show(fn () => run(fn () => 1));
            PHP, workers: 1)->ini(['voltaic.worker_bootstrap' => $bootstrap]);

        self::assertPrints(<<<'TEXT'
            true
            AsyncException: Async task failed: [%s] a worker could not start: exit() was called
            TEXT, $php);
    }

    /** @group slow */
    public function testTheApplicationWaitsForASlowShutdownFunction(): void
    {
        $php = $this->script('run(fn () => register_shutdown_function(fn () => usleep(3_200_000) ?? print "saved"));');

        self::assertPrints('saved', $php);
    }

    public function testDumpsAndProcessListsShowTheWorkers(): void
    {
        $php = $this->script(<<<'PHP'
            function park() { raise('parked'); oxphp_sleep(60); }
            function compute() { raise('computing'); while (true); }
            oxphp_async(park(...));
            waitFor('parked');
            oxphp_async(compute(...));
            waitFor('computing');
            for ($tries = 0; str_contains($dump = Voltaic\dump(), 'did not answer') && $tries < 50; $tries++);
            preg_match('/^Worker \w+ (\d+): ready, 2 tasks running for up to /m', $dump, $worker);
            show(fn () => [str_contains($dump, ' park()'), str_contains($dump, ' compute()')]);
            echo file_get_contents("/proc/$worker[1]/comm");
            $title = trim(file_get_contents("/proc/$worker[1]/cmdline"));
            show(fn () => PHP_ZTS || $argv[1] || $title === 'voltaic-worker (of ' . getmypid() . ')');
            PHP, workers: 1)->arguments(Environment::wrapper() ? '1' : '0');

        self::assertPrints("[true,true]\nvoltaic-worker\ntrue", $php);
    }
}
