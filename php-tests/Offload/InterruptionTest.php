<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;

/** Where running code receives its cancellation, and what becomes of its worker. */
final class InterruptionTest extends OffloadTestCase
{
    private const LONG_CALL = 'hash("md5", str_repeat("x", 200_000))';

    /** Each is an endless loop that counts the calls of slow() in $made, and their results in $used. */
    private const LOOPS = [
        'while (true) { $used[] = slow($made); }',
        'while (true) { $used[] = slow($made) ?? 0; }',
        'while (true) { $used[] = slow($made) ?: 0; }',
        'while (true) { $used[] = identity(slow($made)); }',
        'while (true) { keep($used, slow($made)); }',
        'while (true) { $used[] = "a{$made->get()}" . slow($made); }',
        'while (true) { $used[] = [rand(), slow($made), new ArrayObject()]; }',
        'while (true) { if (slow($made) < 0) { continue; } $used[] = 1; }',
        'while (true) { slow($made); $used[] = 1; }',
        'while (true) { $used[] = max(...[slow($made), $made->add(0)]); }',
        'do { $used[] = slow($made); } while (true);',
        'for ($i = 0; $i < PHP_INT_MAX; $i++) { $name = "row:$i:x"; $used[] = slow($made); }',
        'for ($i = 0;; $i++) { $maybe = $i & 1 ? null : $made; $used[] = [slow($made), $maybe?->get()]; }',
        'again: $used[] = slow($made); goto again;',
        'foreach (results($made) as $result) { $used[] = $result; }',
        'switch (uniqid()) { case "a": break; default: while (true) { $used[] = slow($made); } }',
        'while (true) { try { rand(); } finally { slow($made); usleep(1); $used[] = 1; } }',
        'while (true) { $used[] = @slow($made); }',
    ];

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testEveryLoopStopsBetweenTwoRounds(array $ini): void
    {
        $this->assertLoopsStop($ini, 1, self::LONG_CALL);
    }

    /**
     * @dataProvider compilers
     * @group slow
     */
    public function testEveryLoopStopsBetweenTwoRoundsTimeAndAgain(array $ini): void
    {
        $this->assertLoopsStop($ini, Environment::isInstrumented() ? 1 : 4, '$made->get()');
    }

    public static function compilers(): array
    {
        return Php::opcacheModes() + [
            'JIT, warming up' => [['opcache.jit_hot_loop' => '250'] + Php::OPCACHE['JIT']],
            'function JIT' => [['opcache.jit' => 'function'] + Php::OPCACHE['JIT']],
        ];
    }

    private function assertLoopsStop(array $ini, int $rounds, string $work): void
    {
        $mayLoseOne = self::mayInterruptLate($ini); // That point is the end of a call, whose result is lost.
        [$rounds, $work, $grace] = $mayLoseOne ? [1, self::LONG_CALL, 3000] : [$rounds, $work, 20000];
        $code = "<?php function slow(\$made) { \$work = $work; return \$made->add(); }" . <<<'PHP'
            function identity($value) { return $value; }
            function keep(&$list, $value) { $list[] = $value; }
            function results($made) { while (true) { yield slow($made); } }
            PHP;
        foreach (self::LOOPS as $number => $loop) {
            $code .= "function loop$number(\$made, &\$used) { $loop }\n";
        }
        $ini['voltaic.worker_bootstrap'] = $this->directory->write('loops.php', $code);
        $php = $this->script(<<<'PHP'
            $books = new OxPHP\Shared\Channel(1);
            for ($round = 0; $round < $argv[1] * $argv[2]; $round++) {
                $made = new OxPHP\Shared\Counter();
                $id = oxphp_async(function (string $loop) use ($made, $books) {
                    $used = [];
                    try { $loop($made, $used); } finally { $books->send(count($used)); }
                }, $loop = 'loop' . $round % $argv[2]);
                while ($made->get() < 2) { oxphp_usleep(200); }
                try { oxphp_async_await($id, 0.0001); } catch (OxPHP\Async\TimeoutException) {}
                $used = $books->recvTimeout(20_000)->value();
                $isExact = in_array($made->get() - $used, [0, (int) $argv[3]], true);
                echo $isExact ? '' : "$loop: $used of {$made->get()}\n";
            }
            echo 'stranded: ', Voltaic\stats()['oxphp_async_tasks_stranded_total'];
            PHP)->env(['ASYNC_GRACE_MS' => "$grace"]);
        $php->ini($ini + ['memory_limit' => '3G']); // For the results of a loop that is cancelled a second late.

        $php->arguments("$rounds", (string) count(self::LOOPS), "$mayLoseOne");
        self::assertPrints('stranded: 0', $php);
    }

    public function testCodeWithoutALoopIsStopped(): void
    {
        $php = $this->script(<<<'PHP'
            function fibonacci($n) { return $n < 2 ? $n : fibonacci($n - 1) + fibonacci($n - 2); }
            $ways = [
                'recursion' => fn () => fibonacci(200),
                'callback' => fn () => iterator_apply(new InfiniteIterator(new ArrayIterator([1])), fn () => true),
                'sleep' => fn () => sleep(60),
                'statements' => function () {
                    // Each attempt to interrupt adds to an eventfd, which nobody reads during a command.
                    exec('until grep -qsE "eventfd-count: +\w\w" /proc/$PPID/fdinfo/*; do sleep 0.01; done');
                    raise('went on');
                },
            ];
            foreach ($ways as $body) {
                $cancellation = new Amp\DeferredCancellation();
                $future = Voltaic\offload($body, $cancellation->getCancellation())->ignore();
                while (!Voltaic\stats()['async_workers']['busy']) { oxphp_usleep(1000); }
                oxphp_usleep(20_000);
                $cancellation->cancel();
                while (Voltaic\stats()['oxphp_async_tasks_in_flight']) { oxphp_usleep(1000); }
                while (Voltaic\stats()['async_workers']['retiring']) { oxphp_usleep(1000); }
            }
            show(fn () => [raised('went on'), Voltaic\stats()['oxphp_async_tasks_stranded_total']]);
            PHP);

        self::assertPrints('[false,0]', $php);
    }

    public function testCleaningUpIsNotCutShort(): void
    {
        $php = $this->script(<<<'PHP'
            function cleanUp(string $way) {
                raise("$way up");
                match ($way) {
                    'waiting' => waitFor("$way cancelled") ?? oxphp_usleep(30_000),
                    default => blockUntil("$way cancelled") ?? usleep(30_000),
                };
                echo "$way: whole, ";
            }
            foreach (['blocking', 'waiting', 'destructor'] as $way) {
                $id = oxphp_async(function () use ($way) {
                    show(function () use ($way) {
                        if ($way === 'destructor') {
                            require getenv('FLAGS') . '/class.php';
                            new Destructing();
                        } else {
                            try { rand(); } finally { cleanUp($way); }
                        }
                        oxphp_sleep(60);
                    });
                    raise("$way down");
                });
                waitFor("$way up");
                try { oxphp_async_await($id, 0.001); } catch (OxPHP\Async\TimeoutException) {}
                raise("$way cancelled");
                waitFor("$way down");
            }
            PHP);
        $class = '<?php class Destructing { function __destruct() { cleanUp("destructor"); } }';
        $this->directory->write('class.php', $class);

        self::assertPrints(<<<'TEXT'
            blocking: whole, AsyncException: Async task cancelled
            waiting: whole, AsyncException: Async task cancelled
            destructor: whole, AsyncException: Async task cancelled
            TEXT, $php);
    }

    public function testOnlyAWorkerThatMayHoldHalfDoneWorkIsReplaced(): void
    {
        extension_loaded('pdo_sqlite') || self::markTestSkipped('This PHP has no pdo_sqlite');
        $php = $this->script(<<<'PHP'
            foreach (['waiting', 'computing', 'in a transaction'] as $way) {
                $before = run(workerId(...));
                $sibling = oxphp_async(fn () => waitFor("$way end") ?? 'sibling');
                timeOut(oxphp_async(function () use ($way) {
                    $GLOBALS['db'] = new PDO('sqlite::memory:');
                    $way === 'in a transaction' && $GLOBALS['db']->beginTransaction();
                    $way === 'computing' || raiseOnceWaiting("$way up");
                    try {
                        $way === 'computing' ? raise("$way up") : oxphp_sleep(60);
                        while (true);
                    } finally {
                        raise("$way down");
                    }
                }), $way);
                $after = run(workerId(...));
                raise("$way end");
                echo "$way: ", $after === $before ? 'kept, ' : 'replaced, ', oxphp_async_await($sibling), "\n";
            }
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            waiting: kept, sibling
            computing: replaced, sibling
            in a transaction: replaced, sibling
            TEXT, $php);
    }

    /** @group slow */
    public function testWhatOutlastsTheGracePeriodIsStrandedAndSparesTheOtherTasks(): void
    {
        $php = $this->script(<<<'PHP'
            function persist(string $way) {
                $spin = function () use ($way) { raise("$way up"); while (true); };
                $ended = new Amp\DeferredFuture();
                $later = function () use ($ended) { $ended->getFuture()->await(); while (true); };
                match ($way) {
                    'callback' => Revolt\EventLoop::defer($spin),
                    'microtask' => Revolt\EventLoop::queue($spin),
                    'later callback' => Revolt\EventLoop::defer($later) . raiseOnceWaiting("$way up"),
                    'later coroutine' => [Amp\async($later), raiseOnceWaiting("$way up")],
                    'timer' => Revolt\EventLoop::repeat(0.01, fn () => raise("$way up")),
                    'catch and compute' => null,
                    'catch and wait', 'finally' => raiseOnceWaiting("$way up"),
                };
                while (str_starts_with($way, 'catch')) {
                    try { $way === 'catch and wait' ? oxphp_sleep(60) : $spin(); } catch (Exception) {}
                }
                try { oxphp_sleep(60); } finally { while ($way === 'finally'); $ended->complete(); }
            }
            $stranded = fn () => Voltaic\stats()['oxphp_async_tasks_stranded_total'];
            foreach (array_slice($argv, 1) as $count => $way) {
                $before = run(workerId(...));
                $sibling = oxphp_async(fn () => waitFor("$way end") ?? 'sibling');
                $id = oxphp_async(persist(...), $way);
                waitFor("$way up");
                try { oxphp_async_await($id, 0.001); } catch (OxPHP\Async\TimeoutException) {}
                while ($stranded() === $count) { oxphp_usleep(1000); }
                $after = run(workerId(...));
                raise("$way end");
                echo $after === $before ? 'kept, ' : 'replaced, ', oxphp_async_await($sibling), ", {$stranded()}\n";
                while (Voltaic\stats()['async_workers']['retiring']) { oxphp_usleep(1000); }
            }
            PHP, workers: 1)->env(['ASYNC_GRACE_MS' => '300']);
        $ways = [
            'catch and wait', 'catch and compute', 'finally', 'callback', 'microtask', 'later callback',
            'later coroutine', 'timer',
        ];

        $expected = array_map(fn (int $count) => "replaced, sibling, $count", range(1, count($ways)));
        self::assertPrints(implode("\n", $expected), $php->arguments(...$ways));
    }

    public function testACancelledTasksCommandsEndWithIt(): void
    {
        $php = $this->script(<<<'PHP'
            function start(string $name) {
                $command = "sleep 60 & echo \$! > \"\$FLAGS/$name.pid\"; touch \"\$FLAGS/$name started\"; wait";
                $GLOBALS[$name] = proc_open($command, [], $pipes);
                waitFor("$name started");
            }
            function sleeper(string $name) { return (int) file_get_contents(getenv('FLAGS') . "/$name.pid"); }
            function runs(string $name) {
                $status = (string) @file_get_contents('/proc/' . sleeper($name) . '/status');
                return (bool) preg_match('/^State:\s+[^Z\s]/m', $status);
            }
            $other = oxphp_async(fn () => start('other') ?? waitFor('end') ?? proc_close($GLOBALS['other']));
            $id = oxphp_async(fn () => start('own') ?? raise('up') ?? oxphp_sleep(60));
            waitFor('up');
            waitFor('other started');
            show(fn () => oxphp_async_await($id, 0.001));
            while (runs('own')) { oxphp_usleep(1000); }
            show(fn () => runs('other'));
            posix_kill(sleeper('other'), SIGKILL);
            raise('end');
            oxphp_async_await($other);
            PHP, workers: 1);

        self::assertPrints("TimeoutException: %s\ntrue", $php);
    }
}
