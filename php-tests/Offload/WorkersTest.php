<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Process;

final class WorkersTest extends OffloadTestCase
{
    public function testThePoolIsOffByDefault(): void
    {
        $php = $this->script(<<<'PHP'
            show(fn () => oxphp_async(strlen(...)));
            show(fn () => oxphp_async_await(1));
            show(fn () => oxphp_async_await_any([]));
            Revolt\EventLoop::queue(fn () => print "slept\n");
            oxphp_sleep(0);
            oxphp_usleep(-1);
            echo "no yield\n";
            oxphp_usleep(1);
            PHP)->env(['ASYNC_WORKERS' => null]);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async pool is disabled. Set ASYNC_WORKERS > 0 to enable.
            AsyncException: Async pool is disabled. Set ASYNC_WORKERS > 0 to enable.
            AsyncException: Async pool is disabled. Set ASYNC_WORKERS > 0 to enable.
            no yield
            slept
            TEXT, $php);
    }

    public function testSettings(): void
    {
        $php = $this->script('show(fn () => run(fn () => "on"));')->env(['ASYNC_WORKERS' => 'many']);

        self::assertPrints('AsyncException: ASYNC_WORKERS must be "auto" or a whole number %s', $php);
        self::assertPrints('"on"', $php->ini(['voltaic.async_workers' => 'auto']));
        self::assertPrints('AsyncException: ASYNC_MAX_FIBERS must be %s', $php->env(['ASYNC_MAX_FIBERS' => '0']));
    }

    public function testAdmissionIsLimited(): void
    {
        $php = $this->script(<<<'PHP'
            $ids = [oxphp_async(fn () => raise('up') ?? blockUntil('go'))];
            waitFor('up');
            array_push($ids, oxphp_async(fn () => 1), oxphp_async(fn () => 2));
            show(fn () => oxphp_async(fn () => 3));
            raise('go');
            oxphp_async_await_all($ids);
            foreach (range(1, 4) as $i) {
                oxphp_async(fn () => raise("up $i") ?? oxphp_sleep(60));
                waitFor("up $i");
            }
            show(fn () => oxphp_async(fn () => 5));
            echo Voltaic\stats()['oxphp_async_tasks_rejected_total'];
            PHP, workers: 1)->env(['ASYNC_QUEUE_CAPACITY' => '2', 'ASYNC_MAX_FIBERS' => '4']);

        self::assertPrints(<<<'TEXT'
            AsyncException: Failed to dispatch async task (pool full)
            AsyncException: Failed to dispatch async task (pool full)
            2
            TEXT, $php);
    }

    public function testALongTaskHoldsUpNobodyWhileAWorkerIsFree(): void
    {
        $php = $this->script(<<<'PHP'
            $waiting = oxphp_async(fn () => raise('waiting') ?? waitFor('blocking') ?? 'woke');
            waitFor('waiting');
            while (array_sum(Voltaic\stats()['async_workers']) < 2) { oxphp_usleep(1000); }
            $long = oxphp_async(fn () => raise('blocking') ?? blockUntil('go'));
            show(fn () => oxphp_async_await($waiting));
            $short = array_map(fn ($i) => oxphp_async(fn () => $i), range(1, 50));
            show(fn () => array_sum(oxphp_async_await_all($short)));
            raise('go');
            PHP);

        self::assertPrints(<<<'TEXT'
            "woke"
            1275
            TEXT, $php);
    }

    public function testAnIdlePoolSleeps(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('The checker has work of its own');
        $php = $this->script(<<<'PHP'
            function fields(string $thread): array { return explode(' ', file_get_contents("$thread/stat")); }
            function switches(string $thread): int {
                preg_match_all('/ctxt_switches:\s+(\d+)/', file_get_contents("$thread/status"), $counts);
                return array_sum($counts[1]) + array_sum(array_slice(fields($thread), 13, 2));
            }
            $processes = run(fn () => PHP_ZTS ? [getmypid()] : [getmypid(), posix_getppid()]);
            $threads = array_merge(...array_map(fn (int $process) => glob("/proc/$process/task/*"), $processes));
            $threads = array_filter($threads, fn (string $thread) => (int) basename($thread) !== getmypid());
            while (array_filter($threads, fn (string $thread) => fields($thread)[2] !== 'S')) { usleep(1000); }
            $before = array_sum(array_map(switches(...), $threads));
            usleep(400_000);
            show(fn () => $threads && array_sum(array_map(switches(...), $threads)) - $before < 25);
            PHP, workers: 1);

        self::assertPrints('true', $php);
    }

    public function testWorkersAreCleanAndConfiguredAlike(): void
    {
        $ini = ['precision' => '9', 'user_agent' => '"it\'s \${odd} \\\\ ;"', 'disable_functions' => 'link'];
        $php = $this->script(<<<'PHP'
            $object = new class { public function __destruct() { echo "destructed once\n"; } };
            [$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            ini_set('precision', '5');
            show(fn () => run(fn () => [ini_get('precision'), ini_get('user_agent'), function_exists('link')]));
            run(fn () => [print 'echo ', fwrite(STDOUT, "and STDOUT\n")]);
            fclose($ours);
            show(fn () => fread($theirs, 1));
            show(fn () => pcntl_wait($status));
            PHP)->ini($ini);

        self::assertPrints(<<<'TEXT'
            ["5","it's ${odd} \\ ;",false]
            echo and STDOUT
            ""
            -1
            destructed once
            TEXT, $php);
    }

    public function testWorkersHaveTheApplicationsConfiguration(): void
    {
        $file = $this->directory->write('ini/app.ini', <<<'INI'
            app.name = "it's \${odd}"
            app.hosts[] = one
            app.hosts["it's"] = two
            app.hosts[7] = three
            [PATH=/srv/(odd)]
            precision = 3
            INI);
        $php = $this->script(<<<'PHP'
            $read = fn () => [...array_map(get_cfg_var(...), ['app.name', 'app.hosts']), ini_get('html_errors')];
            show(fn () => run($read));
            show(fn () => run($read) === $read());
            PHP)->ini(['html_errors' => '1']);
        $php->env(['PHP_INI_SCAN_DIR' => getenv('PHP_INI_SCAN_DIR') . ':' . dirname($file)]);

        self::assertPrints('["it\'s ${odd}",{"0":"one","it\'s":"two","7":"three"},"1"]' . "\ntrue", $php);
    }

    public function testWorkersGetAnExtensionThatIsLoadedLater(): void
    {
        self::needProcesses();
        Environment::hasSharedExtension('calendar') || self::markTestSkipped('This PHP has no calendar.so');
        preg_match('~/\S+/voltaic\.so$~m', file_get_contents('/proc/self/maps'), $module);
        $script = $this->directory->write('script.php', <<<'PHP'
            <?php
            chdir('/');
            $has = fn () => oxphp_async_await(oxphp_async(fn () => function_exists('easter_days')));
            echo json_encode([$has(), dl('calendar'), $has()]);
            PHP);
        // By a relative path, which means nothing after chdir().
        $command = ['env', '-C', dirname($module[0]), PHP_BINARY, '-n', '-d', 'extension=./voltaic.so', $script];

        self::assertSame('[false,true,true]', (new Process($command, ['ASYNC_WORKERS' => '1']))->wait()->stdout);
    }

    public function testOutputFollowsARotatedLogButNeverAConnection(): void
    {
        $php = $this->script(<<<'PHP'
            $directory = getenv('FLAGS');
            $busy = oxphp_async(fn () => waitFor('go'));
            $first = run(fn () => workerId());
            fclose(STDOUT);
            foreach (['old', 'new'] as $name) {
                $log = fopen("$directory/$name", 'a');
                run(fn () => print "to $name;");
                fclose($log);
            }
            [$ours, $theirs] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $last = run(fn () => workerId());
            fclose($ours);
            raise('go');
            oxphp_async_await($busy);
            file_put_contents("$directory/report", json_encode([$first === $last, fread($theirs, 1)]));
            PHP, workers: 1);

        self::assertPrints('', $php);
        $read = fn (string $name) => file_get_contents("{$this->directory->path}/$name");
        self::assertSame(['to old;', 'to new;', '[true,""]'], array_map($read, ['old', 'new', 'report']));
    }

    public function testATasksChildrenCanBeTerminated(): void
    {
        self::needProcesses();
        $php = $this->script(<<<'PHP'
            show(fn () => run(function () {
                $command = proc_open(['sleep', '60'], [], $pipes);
                if (($fork = pcntl_fork()) === 0) {
                    raise('forked') ?? blockUntil('never');
                }
                waitFor('forked');
                $signals = [];
                foreach ([proc_get_status($command)['pid'], $fork] as $child) {
                    while (posix_kill($child, SIGTERM) && !pcntl_waitpid($child, $status, WNOHANG)) {
                        usleep(1000);
                    }
                    $signals[] = pcntl_wtermsig($status);
                }
                return $signals;
            }));
            PHP);

        self::assertPrints('[15,15]', $php);
    }

    public function testSignalHandlersSurviveTheStartOfWorkers(): void
    {
        $php = $this->script(<<<'PHP'
            $suspension = Revolt\EventLoop::getSuspension();
            Revolt\EventLoop::onSignal(SIGTERM, fn () => $suspension->resume('handled'));
            oxphp_usleep(1);
            run(fn () => 1);
            posix_kill(getmypid(), SIGTERM);
            echo $suspension->suspend();
            PHP);

        self::assertPrints('handled', $php);
    }

    public function testAForkedChildGetsAPoolOfItsOwn(): void
    {
        $php = $this->script(<<<'PHP'
            $parents = run(workerId(...));
            $pending = oxphp_async(fn () => waitFor('go') ?? 'still here');
            if (($child = pcntl_fork()) === 0) {
                show(fn () => run(workerId(...)) !== $parents);
                show(fn () => oxphp_async_await($pending));
                exit;
            }
            pcntl_waitpid($child, $status);
            raise('go');
            show(fn () => [$status, oxphp_async_await($pending), run(workerId(...)) === $parents]);
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            true
            AsyncException: %s
            [0,"still here",true]
            TEXT, $php);
    }

    public function testWorkersDieWithTheApplication(): void
    {
        self::needProcesses();
        $output = $this->script(<<<'PHP'
            echo run(fn () => getmypid() . ' ' . posix_getppid());
            oxphp_async(fn () => raise('up') ?? sleep(60));
            waitFor('up');
            posix_kill(getmypid(), SIGKILL);
            PHP, workers: 1)->start()->wait(SIGKILL)->stdout;

        foreach (explode(' ', $output) as $process) {
            $isAlive = fn () => preg_match('/^State:\s+[^Z\s]/m', (string) @file_get_contents("/proc/$process/status"));
            for ($patience = 10_000; $patience > 0 && $isAlive(); $patience--) {
                usleep(1000);
            }
            self::assertSame(0, $isAlive());
        }
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testWorkersOutliveRequestsButNotTheirCode(array $ini): void
    {
        $fpm = new Fpm($ini + ['voltaic.async_workers' => '1']);
        $request = fn (string $code) => $fpm->code('require ' . var_export(self::HELPERS, true) . "; $code");
        $class = $this->directory->write('class.php', '<?php class Loaded { const VERSION = "old"; }');
        $load = 'echo run(fn () => (require_once ' . var_export($class, true) . ') ? Loaded::VERSION : 0);';

        self::assertSame('1', $request('oxphp_async(fn () => oxphp_sleep(60)); echo run(fn () => print "lost");'));
        self::assertSame('4', $request('echo Voltaic\stats()["oxphp_async_output_discarded_bytes_total"];'));
        $worker = $request('echo run(workerId(...));');
        self::assertSame($worker, $request('echo run(fn () => workerId());'));
        self::assertSame('a', $request('function name() { return "a"; } echo run(fn () => name());'));
        self::assertSame('b', $request('function name() { return "b"; } echo run(fn () => name());'));
        self::assertSame('old', $request($load));
        file_put_contents($class, '<?php class Loaded { const VERSION = "new"; }');
        // The longer a worker's last look at its files took, the later it looks again.
        for ($end = time() + Environment::seconds(30); time() < $end && $request($load) === 'old';) {
            continue;
        }
        self::assertSame('new', $request($load));
        $fpm->stop();
    }
}
