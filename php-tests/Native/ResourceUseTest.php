<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Revolt\EventLoop;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;
use Voltaic\Tests\Support\TestCase;

use function Amp\delay;

/** Stacks, memory and CPU time. */
final class ResourceUseTest extends TestCase
{
    /** array_map() makes the recursion use the C stack. */
    private const RECURSE = 'function recurse(int $left): int {
        return $left === 0 ? 0 : array_map(recurse(...), [$left - 1])[0] + 1;
    }';
    private const PARK = '
        function park(int $count): array {
            $gate = new Amp\DeferredFuture();
            $wait = fn () => $gate->getFuture()->await();
            for ($tasks = []; count($tasks) < $count;) { $tasks[] = Amp\async($wait); }
            Amp\delay(0);
            return [$gate, $tasks];
        }';

    protected function setUp(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('A memory checker distorts what these tests measure');
    }

    public function testRunawayRecursionHitsTheMemoryLimit(): void
    {
        $result = Php::code('function run() { run(); } Amp\async(run(...))->await();')
            ->ini(['memory_limit' => '16M'])
            ->run();
        self::assertSame(255, $result->exitCode);
        self::assertStringContainsString('Allowed memory size', $result->stdout);
    }

    public function testStackSizeIsHonouredAndOverflowIsStoppedBeforeTheNeighbours(): void
    {
        $program = Php::code(self::RECURSE . self::PARK . '
            posix_setrlimit(POSIX_RLIMIT_CORE, 0, 0);
            $task = Amp\async(fn () => Amp\delay(0) ?? recurse(10_000));
            $neighbours = park(200);
            echo $task->await();');
        self::assertSame('10000', $program->ini(['fiber.stack_size' => '64M'])->output());

        // Before 8.3, PHP has nothing but the guard page.
        $result = $program->ini(['fiber.stack_size' => '256K'])->start()->wait(PHP_VERSION_ID < 80300 ? SIGSEGV : null);
        PHP_VERSION_ID < 80300
            ? self::assertSame(128 + SIGSEGV, $result->exitCode)
            : self::assertStringContainsString('Maximum call stack size', $result->stdout);
    }

    public function testChangedStackSizeAppliesDespiteIdleFibers(): void
    {
        self::assertSame('10000', Php::code(self::RECURSE . '
            Amp\Future\await([Amp\async(Amp\delay(...), 0), Amp\async(Amp\delay(...), 0)]);
            ini_set("fiber.stack_size", "64M");
            Amp\async(Amp\delay(...), 0); // Takes the fiber that was already running callbacks.
            echo Amp\async(recurse(...), 10_000)->await();')->ini(['fiber.stack_size' => '256K'])->output());
    }

    /** @group slow */
    public function testOnAnOldKernelEveryCoroutineIsGuardedBeforeItRuns(): void
    {
        self::assertGuardedOnAnOldKernel(33_000);
    }

    /** @group slow */
    public function testAnOldKernelHoldsVeryManyCoroutines(): void
    {
        self::assertGuardedOnAnOldKernel(200_000);
    }

    public function testRunningOutOfAddressSpaceFailsOnlyTheCoroutinesThatDoNotFit(): void
    {
        self::assertSame('some waited, the rest were told why, and it recovered', Php::code('
            Amp\delay(0);
            preg_match("/VmSize:\s+(\d+)/", file_get_contents("/proc/self/status"), $size);
            posix_setrlimit(POSIX_RLIMIT_AS, $limit = ($size[1] << 10) + (1100 << 20), $limit);
            $gate = new Amp\DeferredFuture();
            $wait = fn () => $gate->getFuture()->await();
            $tasks = array_map(fn () => Amp\async($wait), range(1, 600));
            Amp\delay(0);
            $gate->complete();
            [$errors, $values] = Amp\Future\awaitAll($tasks);
            $explained = array_filter($errors, fn ($e) => str_contains($e->getMessage(), "stack allocate failed"));
            echo count($values) > 400 ? "some waited" : count($values);
            echo $errors && $explained === $errors ? ", the rest were told why" : count($errors);
            echo Amp\async(fn () => Amp\delay(0) ?? ", and it recovered")->await();')->output());
    }

    /** @group slow */
    public function testForkAndProcOpenWithManyParked(): void
    {
        $count = Environment::canParkMany() ? 40_000 : 10_000;
        self::assertSame("child 7 spawned $count", Php::code(self::PARK . "[\$gate, \$tasks] = park($count);" . '
            if (($pid = pcntl_fork()) === 0) {
                echo Amp\async(fn () => Amp\delay(0) ?? "child ")->await();
                pcntl_exec("/bin/sh", ["-c", "exit 7"]);
            }
            pcntl_waitpid($pid, $status);
            echo pcntl_wexitstatus($status);
            proc_close(proc_open(["printf", " spawned "], [], $pipes));
            $gate->complete(1);
            echo array_sum(Amp\Future\await($tasks));')->ini(['memory_limit' => -1])->output());
    }

    public function testMemoryIsGivenBackAfterABurst(): void
    {
        [$before, $peak, $after] = json_decode(Php::code(self::PARK . '
            $resident = fn () => (int) explode(" ", file_get_contents("/proc/self/statm"))[1];
            $sizes = [$resident()];
            [$gate, $tasks] = park(15_000);
            $sizes[] = $resident();
            $gate->complete();
            Revolt\EventLoop::run();
            unset($gate, $tasks);
            gc_mem_caches();
            echo json_encode([...$sizes, $resident()]);')->ini(['memory_limit' => -1])->output());
        self::assertLessThan(($peak - $before) / 3, $after - $before);
    }

    /**
     * @dataProvider waysToPassTime
     * @group slow
     */
    public function testALoopThatGoesOnGivesMemoryBackToo(string $pause): void
    {
        self::assertSame('given back', Php::code(self::PARK . '
            $resident = fn () => (int) explode(" ", file_get_contents("/proc/self/statm"))[1];
            echo Amp\async(function () use ($resident, $argv) {
                $before = $resident();
                [$gate, $tasks] = park(5_000);
                $peak = $resident();
                $gate->complete();
                Amp\Future\await($tasks);
                unset($gate, $tasks);
                gc_mem_caches();
                for ($deadline = Amp\now() + $argv[1]; Amp\now() < $deadline; ' . $pause . ') {
                    if ($resident() - $before < ($peak - $before) / 3) {
                        return "given back";
                    }
                }
            })->await();')->arguments((string) Environment::seconds(20))->output());
    }

    public static function waysToPassTime(): array
    {
        return [
            'sleeping' => ['Amp\delay(0.25)'],
            'never idle' => ['Amp\delay(0)'],
        ];
    }

    public function testIdleLoopSleeps(): void
    {
        [$quiet, $quietPeer] = self::socketPair();
        [$ready, $readyPeer] = self::socketPair();
        EventLoop::onReadable($quiet, $this->noting('woken'));
        EventLoop::onSignal(SIGUSR1, $this->noting('signalled'));
        $paused = [EventLoop::onWritable($ready, fn () => null), EventLoop::onReadable(tmpfile(), fn () => null)];
        delay(0);
        array_map(EventLoop::disable(...), $paused);

        $before = getrusage();
        delay(0.3);
        $after = getrusage();
        $spent = fn (string $field) => $after[$field] - $before[$field];
        $cpu = fn (string $kind) => $spent("$kind.tv_sec") + $spent("$kind.tv_usec") / 1e6;
        self::assertLessThan(0.03, $cpu('ru_utime') + $cpu('ru_stime'));
        self::assertLessThan(10, $spent('ru_nvcsw'), 'It polls');
        $this->assertNoted();
    }

    private static function assertGuardedOnAnOldKernel(int $count): void
    {
        Environment::canParkMany() || self::markTestSkipped('Coroutines have the engine\'s own stacks');
        if ((int) file_get_contents('/proc/sys/vm/max_map_count') > 65_530) {
            self::markTestSkipped('vm.max_map_count is above the kernel\'s default, so no guard would be taken away');
        }
        $directory = new TemporaryDirectory();
        $shim = "$directory->path/old_kernel.so";
        (new Process(['cc', '-shared', '-fPIC', '-o', $shim, __DIR__ . '/scripts/old_kernel.c']))->wait();
        $expected = <<<TEXT
            0 of the oldest are guarded while parked
            in a forked child, resumed by the loop: guarded
            resumed by the loop: guarded
            resumed by Fiber::resume(): guarded
            resumed by the collector: guarded
            $count finished
            resumed by shutdown: guarded

            TEXT;
        self::assertSame($expected, Php::file(__DIR__ . '/scripts/check-guards.php', (string) $count)
            ->env(['LD_PRELOAD' => $shim])
            ->ini(['memory_limit' => -1, 'fiber.stack_size' => 256 << 10])
            ->timeout(60)
            ->output());
    }
}
