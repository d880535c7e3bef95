<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\Stall;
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
            Amp\\async(function () { for (\$i = 0; \$i < 9; \$i++) work(\$i > 7 && !Amp\\delay(0)); })->await();")
            ->ini($ini)->run()->stderr;
        $pattern = '/^Voltaic: the event loop was blocked for (\d+ ms|[\d.]+ s) at \S+script.php:3 by coroutine #\d+, '
            . 'started at \S+script.php:6$/m';
        self::assertMatchesRegularExpression($pattern, $log);
    }

    public static function stalls(): iterable
    {
        $start = 'global $pipe; stream_set_blocking($pipe = popen(' . Stall::literal(0.12) . ', "r"), false);';
        foreach (Php::OPCACHE as $mode => $ini) {
            yield "blocking, $mode" => [Stall::call(0.12) . ';', $ini];
            yield "computing, $mode" => [$start . 'while (!feof($pipe)) fread($pipe, 1);', $ini];
        }
    }

    /** @requires extension pdo_sqlite */
    public function testQueryThatThrows(): void
    {
        $directory = new TemporaryDirectory();
        $dsns = ["sqlite:$directory->path/uncaught", "sqlite:$directory->path/caught"];
        $rivals = array_map(fn (string $dsn) => new \PDO($dsn), $dsns);
        array_map(fn (\PDO $rival) => $rival->exec('BEGIN EXCLUSIVE; CREATE TABLE t (n)'), $rivals);
        $child = self::watched('[$a, $b] = [new PDO($argv[1]), new PDO($argv[2])];
            $query = function (PDO $pdo) { echo getmypid(), "\n";
                $pdo->query("CREATE TABLE t (n)");
            };
            Amp\async($query, $a)->ignore();
            Amp\async(function () use ($query, $b) { try { $query($b); } catch (PDOException) { } })->await();')
            ->arguments(...$dsns)->start();
        foreach ($rivals as $i => $rival) {
            $child->waitUntil(fn (Process $child) => substr_count($child->stdout(), "\n") > $i);
            $pid = (int) $child->stdout();
            $child->waitUntil(fn () => str_contains(file_get_contents("/proc/$pid/status"), '(sleeping)'));
            (new Process(['sh', '-c', Stall::command(0.08, $pid)], ['LD_PRELOAD' => null]))->wait();
            $rival->exec('COMMIT');
        }
        $log = $child->wait()->stderr;
        self::assertSame(2, preg_match_all('/was blocked .* at \S+script.php:3 by/', $log), $log);
    }

    /** A short sleep may take long on a loaded machine, so slow() is called until it has had most of the time. */
    public function testBlamesWhatTookLongestAndTellsTheWholeDuration(): void
    {
        $result = self::watched('function slow() { ' . Stall::call(0.3) . '; }
            EventLoop::defer(function () { $start = hrtime(true); $slow = 0; ' . Stall::call(0) . '; $naps = [nap()];
                do { $slow -= hrtime(true); slow(); $slow += hrtime(true);
                    $naps[] = nap();
                } while ($slow < 0.6 * (hrtime(true) - $start));
                echo min($naps); });
            function nap() { $start = hrtime(true); usleep(30_000); return (hrtime(true) - $start) / 1e6; }
            EventLoop::run();')->run();
        $pattern = '/was blocked for ([\d.]+) (m?)s at \S+:1 by coroutine #\d+, started at \S+:2\n.* \S+:3 slow\(\)/s';
        self::assertSame(1, preg_match($pattern, $result->stderr, $found), $result->stderr);
        self::assertGreaterThanOrEqual(360, $found[2] ? $found[1] : $found[1] * 1000);
        self::assertGreaterThanOrEqual(30, (float) $result->stdout, 'No sleep was cut short');
    }

    public function testCallbackThatIsNotPhpCode(): void
    {
        $log = self::watched("\nAmp\\async(shell_exec(...), " . Stall::literal(0.08) . ')->await();')->run()->stderr;
        self::assertMatchesRegularExpression('/blocked for .*s by coroutine #\d+, started at \S+:2$/m', $log);
    }

    public function testMainCountsOnlyWhileSomethingWaits(): void
    {
        $log = self::watched('usleep(60_000);
            Amp\delay(0);
            usleep(60_000);
            Amp\async(Amp\delay(...), 600); Amp\delay(0);
            ' . Stall::call(0.08) . ';
            Amp\delay(0);')->run()->stderr;
        self::assertMatchesRegularExpression('/script.php:5 by \{main}/', $log);
        self::assertDoesNotMatchRegularExpression('/script.php:[13] by/', $log);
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
            Amp\async(fn () => ' . Stall::call(0.08) . ')->await();')->run();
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
        $request = 'Amp\async(fn () => ' . Stall::call(0.08) . ')->await();';
        $server->code($request);
        $server->code("\n$request");
        $server->stop();
        $log = file_get_contents("$directory->path/log");
        self::assertMatchesRegularExpression('/^\[.*] Voltaic: .* at \S+:1 by .* at \S+:2 by /s', $log);
    }
}
