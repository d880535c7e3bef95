<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;

/** Timeouts at random moments over transactions, channels and mutexes, after which the books must be exact. */
final class StormTest extends OffloadTestCase
{
    public function testAShortStorm(): void
    {
        $this->assertBooksBalance(seed: 1, tasks: 24, ini: []);
    }

    /**
     * @dataProvider Voltaic\Tests\Support\Php::opcacheModes
     * @group slow
     */
    public function testALongStorm(array $ini): void
    {
        $seed = (int) (getenv('VOLTAIC_TEST_SEED') ?: 2);
        $this->assertBooksBalance($seed, Environment::isInstrumented() ? 40 : 300, $ini);
    }

    private function assertBooksBalance(int $seed, int $tasks, array $ini): void
    {
        extension_loaded('pdo_sqlite') || self::markTestSkipped('This PHP has no pdo_sqlite');
        $php = $this->script(<<<'PHP'
            use OxPHP\Shared\{Channel, Counter, Mutex};

            [, $seed, $tasks] = $argv;
            mt_srand((int) $seed);
            db()->exec('PRAGMA journal_mode = WAL; CREATE TABLE entries (kind TEXT, amount INT)');
            [$items, $accounts] = [new Channel(64), new Mutex(['a' => 0, 'b' => 0])];
            $books = array_map(fn () => new Counter(), array_flip(['sent', 'received', 'moved', 'started', 'ended']));
            $receipts = 0;
            $client = function (array $plan) use ($items, $accounts, $books, &$receipts) {
                foreach ($plan as [$job, $seconds]) {
                    $started = new Channel(1);
                    $id = oxphp_async(fn () => work($job, $started, $items, $accounts, $books));
                    $started->recv();
                    try {
                        oxphp_async_await($id, $seconds);
                    } catch (OxPHP\Async\TimeoutException) {
                    }
                    $receipts += run(fn () => db()->exec("INSERT INTO entries VALUES ('receipt', 0)"));
                }
            };
            $jobs = ['transactions', 'sending', 'receiving', 'transfers', 'waitingTransfers'];
            $plans = array_map(fn () => [$jobs[mt_rand(0, 4)], mt_rand(50, 4000) / 1e6], range(1, (int) $tasks));
            Amp\Future\await(array_map(fn ($plan) => Amp\async($client, $plan), array_chunk($plans, $tasks >> 2)));
            while (Voltaic\stats()['oxphp_async_tasks_in_flight']) {
                oxphp_usleep(1000);
            }
            run(fn () => 'The counters are read without the lock that the last task may still hold.');

            $ask = fn (string $sql) => (int) db()->query($sql)->fetchColumn();
            [$a, $b] = $accounts->withLock(fn (array $value) => [$value['a'], $value['b']]);
            show(fn () => [
                'half transactions' => $ask('SELECT total(amount) FROM entries'),
                'lost receipts' => $receipts - $ask("SELECT count(*) FROM entries WHERE kind = 'receipt'"),
                'lost items' => $books['sent']->get() - $books['received']->get() - count($items),
                'half transfers' => $a + $b,
                'unbooked transfers' => $b - $books['moved']->get(),
                'skipped clean-ups' => $books['started']->get() - $books['ended']->get(),
                'stranded' => Voltaic\stats()['oxphp_async_tasks_stranded_total'],
            ]);
            show(fn () => Voltaic\stats()['oxphp_async_tasks_cancelled_total'] - $tasks);
            PHP, workers: 3)->arguments("$seed", "$tasks");
        $jobs = __DIR__ . '/fixtures/storm.php';

        self::assertPrints(
            '{"half transactions":0,"lost receipts":0,"lost items":0,"half transfers":0,"unbooked transfers":0,'
            . "\"skipped clean-ups\":0,\"stranded\":0}\n0",
            $php->ini(['voltaic.worker_bootstrap' => $jobs, 'auto_prepend_file' => $jobs] + $ini),
        );
    }
}
