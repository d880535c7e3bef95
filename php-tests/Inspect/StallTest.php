<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;

/** A loaded machine makes real stalls of its own, so these look for the report that they expect among any others. */
final class StallTest extends TestCase
{
    private const THREADS = 'count(glob("/proc/self/task/*"))';

    private static function watched(string $code, int $threshold = 20): Php
    {
        return Php::code("use Revolt\\EventLoop; $code")->ini(['voltaic.stall_threshold_ms' => $threshold]);
    }

    /** @dataProvider stalls */
    public function testReportsTheLine(string $stall, array $ini): void
    {
        $log = self::watched("function work(bool \$slow) {\nif (\$slow) {\n$stall\n}\nreturn 1; }
            Amp\\async(function () { for (\$i = 0; \$i < 9; \$i++) work(\$i > 7); })->await();")
            ->ini($ini)->run()->stderr;
        $pattern = '/^Voltaic: the event loop was blocked for (\d+ ms|[\d.]+ s) at \S+script.php:3 by coroutine #\d+, '
            . 'started at \S+script.php:6$/m';
        self::assertMatchesRegularExpression($pattern, $log);
    }

    public static function stalls(): iterable
    {
        foreach (Php::OPCACHE as $mode => $ini) {
            yield "blocking, $mode" => ['usleep(150_000);', $ini];
            yield "computing, $mode" => ['for ($end = hrtime(true) + 15e7; hrtime(true) < $end;);', $ini];
        }
    }

    /** @requires extension pdo_sqlite */
    public function testQueryThatThrows(): void
    {
        $directory = new TemporaryDirectory();
        $log = self::watched('[$a, $b] = [new PDO($argv[1]), new PDO($argv[1])];
            $a->exec("BEGIN EXCLUSIVE"); $b->exec("PRAGMA busy_timeout = 150"); $query = fn () =>
                $b->query("CREATE TABLE t (n)");
            Amp\async($query)->ignore();
            Amp\async(function () use ($query) { try { $query(); } catch (PDOException) { } })->await();')
            ->arguments("sqlite:$directory->path/database")->run()->stderr;
        self::assertSame(2, preg_match_all('/was blocked .* at \S+script.php:3 by/', $log), $log);
    }

    public function testBlamesWhatTookLongestAndTellsTheWholeDuration(): void
    {
        $result = self::watched('function slow() { usleep(300_000); }
            EventLoop::defer(function () { $start = hrtime(true); usleep(30_000);
                slow();
                usleep(30_000); echo (hrtime(true) - $start) / 1e6; });
            EventLoop::run();')->run();
        $pattern = '/for ([\d.]+) (m?)s at \S+:1 by coroutine #\d+, started at \S+:2\n.* \S+:3 slow\(\)/s';
        self::assertSame(1, preg_match($pattern, $result->stderr, $found), $result->stderr);
        self::assertGreaterThan(300, $found[2] ? $found[1] : $found[1] * 1000);
        self::assertGreaterThanOrEqual(360, (float) $result->stdout, 'No sleep was cut short');
    }

    public function testCallbackThatIsNotPhpCode(): void
    {
        $log = self::watched("\nAmp\\async(usleep(...), 100_000)->await();")->run()->stderr;
        self::assertMatchesRegularExpression('/blocked for .*s by coroutine #\d+, started at \S+:2$/m', $log);
    }

    public function testMainCountsOnlyWhileSomethingWaits(): void
    {
        $log = self::watched('usleep(60_000); Amp\delay(0); usleep(60_000);
            Amp\async(Amp\delay(...), 100); Amp\delay(0);
            usleep(100_000);
            Amp\delay(0);')->run()->stderr;
        self::assertMatchesRegularExpression('/script.php:3 by \{main}/', $log);
        Environment::isInstrumented() || self::assertStringNotContainsString('script.php:1 by', $log);
    }

    public function testWaitingAndManyShortCallbacksAreNoStall(): void
    {
        $output = self::watched('Amp\delay(0.6);
            for ($i = 0; $i < 600; $i++) EventLoop::queue(fn () => usleep(1000));
            Amp\delay(0);
            echo Voltaic\stats()["stalls"];', (int) Environment::seconds(500))->output();
        self::assertSame('0', $output);
    }

    public function testEndlessCallbackIsReportedMeanwhile(): void
    {
        $child = self::watched("Amp\\delay(0.05); Amp\\async(function () {\nwhile (true) usleep(1000); })->await();")
            ->start();
        $child->waitUntil(fn (Process $child) => str_contains($child->stderr(), 'has been blocked'));
        $child->terminate();
        self::assertMatchesRegularExpression('/has been blocked for .* at \S+:2 by/', $child->wait(SIGTERM)->stderr);
    }

    public function testRateLimit(): void
    {
        $result = self::watched('while (Voltaic\stats()["stalls"] < 30) Amp\async(fn () => usleep(8000))->await();', 2)
            ->run();
        self::assertSame(0, $result->exitCode);
        self::assertThat(
            substr_count($result->stderr, 'Voltaic:'),
            self::logicalAnd(self::greaterThanOrEqual(10), self::lessThan(16)),
        );
    }

    /** @requires extension pcntl */
    public function testForkedChildIsWatched(): void
    {
        $result = self::watched('Amp\delay(0.01); if (pcntl_fork()) { pcntl_wait($status); exit($status); }
            Amp\async(fn () => usleep(100_000))->await();')->run();
        self::assertSame(0, $result->exitCode);
        self::assertStringContainsString('script.php:2 by coroutine', $result->stderr);
    }

    public function testWorkersMayBlock(): void
    {
        $result = self::watched("\n\$task = fn () => usleep(100_000);\noxphp_async_await(oxphp_async(\$task)); echo 1;")
            ->env(['ASYNC_WORKERS' => '1'])->ini(['voltaic.dump_signal' => 'USR1'])->run();
        self::assertSame('1', $result->stdout);
        self::assertStringNotContainsString('script.php:2', $result->stderr);
    }

    public function testThreadExistsOnlyWhileWantedAndBlocksSignals(): void
    {
        $output = Php::code('$threads = fn () => ' . self::THREADS . ';
            Amp\delay(0.001); echo $threads();
            ini_set("voltaic.stall_threshold_ms", "60000"); Amp\delay(0.001); echo $threads();
            foreach (array_diff(glob("/proc/self/task/*"), ["/proc/self/task/" . getmypid()]) as $task) {
                echo preg_match("/SigBlk:\s+f{7}[0-9a-f]{2}ffb[0-9a-f]eff/", file_get_contents("$task/status"));
            }
            ini_restore("voltaic.stall_threshold_ms");
            while ($threads() > 1) usleep(1000);')->output();
        self::assertMatchesRegularExpression(Environment::isInstrumented() ? '/^12/' : '/^121$/', $output);
    }

    public function testEveryRequestOfAServerLogsToTheErrorLog(): void
    {
        $directory = new TemporaryDirectory();
        $server = new Fpm(['voltaic.stall_threshold_ms' => 20, 'error_log' => "$directory->path/log"]);
        $server->code('Amp\async(fn () => usleep(100_000))->await();');
        $server->code("\nAmp\\async(fn () => usleep(100_000))->await();");
        $server->stop();
        $log = file_get_contents("$directory->path/log");
        self::assertMatchesRegularExpression('/^\[.*] Voltaic: .* at \S+:1 by .* at \S+:2 by /s', $log);
    }
}
