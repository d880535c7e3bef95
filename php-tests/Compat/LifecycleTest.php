<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\CompositeCancellation;
use Amp\Future;
use Amp\TimeoutCancellation;
use Revolt\EventLoop;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\OnDestruct;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TemporaryDirectory;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** How scripts and requests end, and what must not pass from one task or request to the next. */
final class LifecycleTest extends TestCase
{
    private const ENDINGS = [
        'exit' => ['exit(3);', 3, ''],
        'uncaught exception' => ['throw new Exception("boom");', 255, 'Uncaught Exception: boom'],
        'fatal error' => ['eval("class Twice {} class Twice {}");', 255, 'Twice'],
        'memory_limit' => ['ini_set("memory_limit", "32M"); str_repeat("x", 1 << 26);', 255, 'Allowed memory size'],
        'max_execution_time' => ['set_time_limit(1); while (true);', 255, 'Maximum execution time'],
    ];
    private const PLACES = [
        'callback' => 'EventLoop::defer($end); EventLoop::run();',
        'coroutine' => 'Amp\Future\await([Amp\async(function () use ($end) { Amp\delay(0); $end(); })]);',
        'error handler' => 'EventLoop::setErrorHandler($end); Amp\Future::error(new Error()); Amp\delay(600);',
    ];
    /** Leaves something of every kind behind. */
    private const BUSY_LOOP = '
        use Revolt\EventLoop;
        $gate = new Amp\DeferredFuture();
        $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        EventLoop::onReadable($pair[0], fn () => print "stale watcher");
        Amp\async(fn () => Amp\delay(600));
        Amp\async(fn () => $gate->getFuture()->await(new Amp\CompositeCancellation(new Amp\TimeoutCancellation(600))));
        Amp\async(fn () => Amp\Future\await([$gate->getFuture()->map(fn () => 1)]));
        (new Fiber(fn () => $gate->getFuture()->await()))->start();
        Amp\delay(0);
    ';

    /**
     * @dataProvider endings
     * @group slow
     */
    public function testScriptEndsInsideTheLoop(string $code, int $exitCode, string $message): void
    {
        if (str_contains($code, 'memory_limit') && getenv('USE_ZEND_ALLOC') === '0') {
            self::markTestSkipped("Only PHP's own allocator has a limit");
        }
        $result = Php::code($code)->run();
        self::assertSame($exitCode, $result->exitCode, "$result");
        self::assertStringContainsString($message, $result->stdout);
        self::assertStringContainsString('shutdown function', $result->stdout);
        self::assertStringNotContainsString('main went on', $result->stdout);
    }

    public static function endings(): iterable
    {
        foreach (self::ENDINGS as $ending => [$statement, $exitCode, $message]) {
            foreach (self::PLACES as $place => $start) {
                if ([$ending, $place] !== ['max_execution_time', 'error handler']) { // Each burns a second.
                    $code = self::BUSY_LOOP . 'register_shutdown_function(fn () => print "shutdown function");'
                        . "\$end = function () { $statement }; $start echo 'main went on';";
                    yield "$ending in $place" => [$code, $exitCode, $message];
                }
            }
        }
    }

    /** @group slow */
    public function testNothingOfOneRequestReachesTheNext(): void
    {
        $probe = '
            use Revolt\EventLoop;
            $state = [EventLoop::getIdentifiers(), EventLoop::getErrorHandler(), EventLoop::getDriver()->isRunning()];
            $state[] = EventLoop::defer(fn () => null);
            $state[] = Amp\async(fn () => Amp\delay(0) ?? error_reporting())->await();
            EventLoop::run();
            $descriptors = array_map(fn ($link) => (string) @readlink($link), glob("/proc/self/fd/*"));
            echo json_encode([...$state, getmypid(), count(preg_grep("/^(socket|pipe|anon_inode):/", $descriptors))]);';
        $fpm = new Fpm();
        $fresh = $fpm->code($probe);
        self::assertStringStartsWith('[[],null,false,"a",', $fresh);
        foreach (self::endings() as $name => [$code]) {
            if (!str_starts_with($name, 'max_execution_time') || str_ends_with($name, 'coroutine')) {
                self::assertStringContainsString('shutdown function', $fpm->code($code), $name);
                self::assertSame($fresh, $fpm->code($probe), "after $name");
            }
        }
        $fpm->code(self::BUSY_LOOP . 'EventLoop::queue(fn () => print 1); EventLoop::setErrorHandler(fn () => 1);');
        self::assertSame($fresh, $fpm->code($probe));
        $fpm->stop();
    }

    public function testWaitingFibersUnwindAtTheEndOfTheScript(): void
    {
        self::assertSame('end finally', Php::code(self::BUSY_LOOP . '
            Amp\async(function () { try { Amp\delay(600); echo "woke"; } finally { echo " finally"; } });
            Amp\delay(0);
            echo "end";')->output());
    }

    public function testWaitingInADestructorWorksWhereverPhpAllowsASwitch(): void
    {
        $output = Php::code('
            class Waits {
                public function __construct(private string $place) {}
                public function __destruct() {
                    try { Amp\delay(0); echo "$this->place waited\n"; }
                    catch (FiberError) { echo "$this->place refused\n"; }
                }
            }
            Amp\async(function () { new Waits("coroutine"); })->await();
            new Waits("main");
            echo Amp\async(fn () => "usable\n")->await();
            $global = new Waits("shutdown");')->output();
        $outcome = PHP_VERSION_ID >= 80400 ? 'waited' : 'refused';
        self::assertSame("coroutine $outcome\nmain $outcome\nusable\nshutdown $outcome\n", $output);
    }

    public function testDestructorCanWaitAfterTheFibersOfTheLoopDied(): void
    {
        $output = Php::code('
            Amp\delay(0);
            class Late {
                public static Late $instance;
                public function __destruct() {
                    try { echo Amp\async(fn () => "waited")->await(); } catch (FiberError) { echo "refused"; }
                }
            }
            Late::$instance = new Late();')->output();
        self::assertSame(PHP_VERSION_ID >= 80400 ? 'waited' : 'refused', $output);
    }

    public function testCollectorMayRunAtAnyPoint(): void
    {
        $collect = function (mixed $value = null): mixed {
            gc_collect_cycles();
            return $value;
        };
        EventLoop::unreference(EventLoop::repeat(0, fn () => $collect()));
        $task = function (int $number, OnDestruct $argument) use ($collect): int {
            $argument = null;
            delay(0, true, new CompositeCancellation(new TimeoutCancellation(600)));
            return Future\awaitAny([$collect(async($collect, $number)->map($collect))]);
        };
        $tasks = array_map(fn (int $number) => async($task, $number, new OnDestruct($collect)), [1, 2, 3]);
        self::assertSame([1, 2, 3], Future\await($tasks));
    }

    public function testSilenceOfAWaitingTaskDoesNotReachOthers(): void
    {
        $level = async(error_reporting(...))->await();
        for ($round = 0; $round < 3; $round++) {
            $tasks = [async(fn () => @delay(0)), async(error_reporting(...)), async(fn () => @throw new \Error())];
            $tasks[] = async(error_reporting(...));
            [, $values] = @Future\awaitAll($tasks);
            self::assertSame([$level, $level], [$values[1], $values[3]]);
        }
    }

    /** @dataProvider observers */
    public function testWorksBesideAnObserver(string $extension, array $ini): void
    {
        Environment::hasSharedExtension($extension) || self::markTestSkipped("This PHP has no $extension");
        $result = Php::code(self::BUSY_LOOP . '
            function work(int $n): int { Amp\delay(0); return count(debug_backtrace()) > 0 ? $n : 0; }
            for ($round = 0; $round < 3; $round++) {
                $failing = Amp\async(fn () => throw new Exception())->catch(fn () => 10);
                echo array_sum(Amp\Future\await([Amp\async(work(...), 1), Amp\async(fn () => work(2)), $failing])), " ";
            }
            Amp\async(fn () => exit("end"))->await();')->ini($ini)->output();
        self::assertSame('13 13 13 end', $result);
    }

    public static function observers(): iterable
    {
        foreach (['develop', 'coverage'] as $mode) {
            yield "Xdebug $mode" => ['xdebug', ['zend_extension' => 'xdebug', 'xdebug.mode' => $mode]];
        }
        yield 'fcall observer' => ['zend_test', [
            'extension' => 'zend_test',
            'zend_test.observer.enabled' => 1,
            'zend_test.observer.observe_all' => 1,
            'zend_test.observer.show_output' => 0,
        ]];
    }

    /** @dataProvider preloaders */
    public function testPreloading(string $preloader): void
    {
        $directory = new TemporaryDirectory();
        $fpm = new Fpm(Php::OPCACHE['opcache on'] + [
            'opcache.preload' => $directory->write('preload.php', sprintf("<?php $preloader", Environment::AUTOLOADER)),
            'opcache.preload_user' => posix_getpwuid(posix_geteuid())['name'],
        ]);
        $request = 'echo preloaded(), (int) (new ReflectionFunction("Amp\async"))->isInternal();';
        $expected = 'ran' . (int) Environment::isNative();
        self::assertSame([$expected, $expected], [$fpm->code($request), $fpm->code($request)]);
        $fpm->stop();
    }

    public static function preloaders(): iterable
    {
        $function = 'function preloaded() { return Amp\async(fn () => Amp\delay(0) ?? "ran")->await(); }';
        yield 'own code' => [$function];
        yield 'Composer' => ["require '%s'; class Own { use Amp\ForbidCloning; } $function"];
        yield 'compiled only' => ["opcache_compile_file(dirname('%s') . '/amphp/amp/src/functions.php'); $function"];
    }
}
