<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;

final class FaultTest extends OffloadTestCase
{
    public function testExitFailsOnlyItsTask(): void
    {
        $php = $this->script(<<<'PHP'
            $first = run(workerId(...));
            show(fn () => run(fn () => exit(3)));
            show(fn () => run(fn () => Fiber::suspend()));
            show(fn () => run(fn () => set_time_limit(1)));
            show(fn () => run(workerId(...)) === $first);
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async task failed: [Error] The task called exit() with status 3
            AsyncException: Async task failed: [FiberError] Cannot suspend an OxPHP task fiber%s
            false
            true
            TEXT, $php);
    }

    public function testAFatalErrorFailsTheWorkersTasksClearly(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('There is no memory limit');
        $php = $this->script(<<<'PHP'
            $faults = [
                function () { for ($all = [];;) { $all[] = str_repeat('x', 100_000); } },
                fn () => eval('function twice() {} function twice() {}'),
                fn () => Revolt\EventLoop::defer(fn () => throw new Exception('stray')) . oxphp_sleep(60),
                fn () => Amp\async(fn () => exit)->await(),
            ];
            foreach ($faults as $fault) {
                $sibling = oxphp_async(fn () => oxphp_sleep(60));
                show(fn () => run($fault));
                show(fn () => oxphp_async_await($sibling));
            }
            show(fn () => run(fn () => 'replaced'));
            PHP, workers: 1)->ini(['memory_limit' => '16M']);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async task failed: [Error] Allowed memory size of 16777216 bytes exhausted %s on line 2
            AsyncException: Async task failed: [%s] its worker ended: Allowed memory size %s
            AsyncException: Async task failed: [Error] Cannot redeclare %Stwice()%s
            AsyncException: Async task failed: [%s] its worker ended: Cannot redeclare %s
            AsyncException: Async task failed: [%s] its worker ended: Uncaught %s: stray
            AsyncException: Async task failed: [%s] its worker ended: Uncaught %s: stray
            AsyncException: Async task failed: [%s] its worker ended: exit() was called
            AsyncException: Async task failed: [%s] its worker ended: exit() was called
            "replaced"
            TEXT, $php);
    }

    public function testInputPastTheMemoryLimitFailsItsOwnTask(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('There is no memory limit');
        $php = $this->script(<<<'PHP'
            $large = oxphp_async(fn ($pieces) => 1, array_fill(0, 170, str_repeat('x', 100_000)));
            $next = oxphp_async(fn () => str_repeat('a', rand(2, 2)));
            show(fn () => oxphp_async_await($large));
            show(fn () => oxphp_async_await($next));
            PHP, workers: 1)->ini(['memory_limit' => '16M']);

        self::assertPrints("AsyncException: Async task failed: [Error] Allowed memory size %s\n\"aa\"", $php);
    }

    public function testAKilledWorkerIsReportedAndReplaced(): void
    {
        self::needProcesses();
        $php = $this->script(<<<'PHP'
            foreach ([SIGKILL, SIGSEGV] as $signal) {
                show(fn () => run(function () use ($signal) {
                    echo "runs once\n";
                    posix_setrlimit(POSIX_RLIMIT_CORE, 0, 0);
                    pcntl_signal(SIGSEGV, SIG_DFL); // A sanitizer would catch it.
                    posix_kill(getmypid(), $signal);
                }));
            }
            show(fn () => run(fn () => posix_kill(posix_getppid(), SIGKILL) . sleep(60)));
            show(fn () => run(fn () => 'replaced'));
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            runs once
            AsyncException: Async task failed: [%s] its worker process was killed by signal 9 (Killed)
            runs once
            AsyncException: Async task failed: [%s] its worker process was killed by signal 11 (Segmentation fault)
            AsyncException: Async task failed: [%s] the process that supervises the workers was killed
            "replaced"
            TEXT, $php);
    }

    public function testRandomKillsLoseNoTaskAndRepeatNone(): void
    {
        self::needProcesses();
        $php = $this->script(<<<'PHP'
            mt_srand(7);
            $log = getenv('FLAGS') . '/log';
            for ($round = $settled = 0; $round < 20; $round++) {
                $victim = null;
                while (!$victim) {
                    try { $victim = run(fn () => getmypid()); } catch (Exception) {}
                }
                $task = fn (string $name) => run(fn () => file_put_contents($log, "$name\n", FILE_APPEND));
                $ids = array_map(fn (int $i) => oxphp_async($task, "$round.$i"), range(1, 40));
                usleep(mt_rand(0, 500));
                posix_kill($victim, SIGKILL);
                foreach ($ids as $id) {
                    try { oxphp_async_await($id); } catch (OxPHP\Async\AsyncException) {}
                    $settled++;
                }
            }
            show(fn () => [$settled, max(array_count_values(file($log)))]);
            PHP);

        self::assertPrints('[800,1]', $php);
    }

    public function testABrokenBootstrapFailsTasksUntilItIsMended(): void
    {
        $ini = ['voltaic.worker_bootstrap' => "{$this->directory->path}/bootstrap.php", 'display_errors' => '0'];
        $php = $this->script(<<<'PHP'
            show(fn () => run(fn () => 1));
            file_put_contents(getenv('FLAGS') . '/bootstrap.php', '<?php throw new Exception("no database");');
            show(fn () => run(fn () => 1));
            file_put_contents(getenv('FLAGS') . '/bootstrap.php', '<?php');
            show(fn () => run(fn () => 1));
            PHP, workers: 1)->ini($ini);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async task failed: [%s] a worker could not start: %sbootstrap.php%s
            AsyncException: Async task failed: [%s] a worker could not start: Uncaught Exception: no database
            1
            TEXT, $php);
    }
}
