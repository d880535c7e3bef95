<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Server;

/** What a task that is cancelled in a wait leaves in a connection or a lock never reaches a later task. */
final class LeftoverStateTest extends OffloadTestCase
{
    /** A task calls begin() on the connection that an earlier one made, and is cancelled. A later one calls write(). */
    private const PROGRAM = <<<'PHP'
        function connection() { static $connection; return $connection ??= connect(); }
        $before = run(fn () => connection() ? workerId() : null);
        timeOut(oxphp_async(function () {
            $c = connection();
            begin($c);
            raiseOnceWaiting('task up');
            try {
                oxphp_sleep(60);
            } finally {
                raise('task down');
            }
        }), 'task');
        $after = run(function () { write(connection()); return workerId(); });
        echo $after === $before ? 'kept' : 'replaced', ', read ', read(connect());
        PHP;

    public function testATaskInTheSameWorkerDoesNotWriteIntoACancelledTransaction(): void
    {
        extension_loaded('pdo_sqlite') || self::markTestSkipped('This PHP has no pdo_sqlite');
        $php = $this->script(<<<'PHP'
            function db() { static $db; return $db ??= new PDO('sqlite:' . getenv('FLAGS') . '/db'); }
            db()->exec('CREATE TABLE t (n)');
            $neighbour = oxphp_async(function () {
                while (!raised('cancelled')) { oxphp_usleep(1000); }
                db()->exec('INSERT INTO t VALUES (1)');
            });
            $task = oxphp_async(function () {
                db()->beginTransaction();
                raise('begun');
                while (!raised('cancelled')) { clearstatcache(); }
                for ($end = microtime(true) + 0.05; microtime(true) < $end;);
                db()->commit();
                oxphp_sleep(60);
            });
            waitFor('begun');
            try { oxphp_async_await($task, 0.001); } catch (OxPHP\Async\TimeoutException) {}
            raise('cancelled');
            oxphp_async_await($neighbour);
            echo db()->query('SELECT count(*) FROM t')->fetchColumn();
            PHP, workers: 1)->env(['ASYNC_GRACE_MS' => '60000']);

        self::assertPrints('1', $php);
    }

    /** @dataProvider localResources */
    public function testLocalResource(string $extension, string $expected, string ...$steps): void
    {
        extension_loaded($extension) || self::markTestSkipped("This PHP has no $extension");
        $this->assertOutcome($expected, ...$steps);
    }

    public static function localResources(): iterable
    {
        $table = '$c->exec("CREATE TABLE IF NOT EXISTS t (n)"); return $c';
        $insert = '$c->exec("INSERT INTO t VALUES (1)")';
        yield 'SQLite3' => [
            'sqlite3', 'replaced, read 1', '$c = new SQLite3(getenv("FLAGS") . "/db"); ' . $table,
            '$c->exec("BEGIN")', $insert, 'return $c->querySingle("SELECT count(*) FROM t")',
        ];
        yield 'PDO, begun in SQL' => [
            'pdo_sqlite', 'replaced, read 1', '$c = new PDO("sqlite:" . getenv("FLAGS") . "/db"); ' . $table,
            '$c->prepare("BEGIN")->execute()', $insert, 'return $c->query("SELECT count(*) FROM t")->fetchColumn()',
        ];
        $file = 'return fopen(getenv("FLAGS") . "/file", "c+")';
        yield 'flock()' => [
            'standard', 'replaced, read 1', $file, 'flock($c, LOCK_EX)', '', 'return flock($c, LOCK_EX)',
        ];
        yield 'SplFileObject::flock()' => [
            'spl', 'replaced, read 1', 'return new SplFileObject(getenv("FLAGS") . "/file", "c")',
            '$c->flock(LOCK_EX)', '', 'return $c->flock(LOCK_EX)',
        ];
        yield 'a socket' => [
            'standard', 'replaced, read 1', 'return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0)',
            'fwrite($c[0], "stale\n")', 'fwrite($c[0], "own\n"); raise(trim(fgets($c[1])))', 'return raised("own")',
        ];
        yield 'a pipe to a command' => [
            'standard', 'replaced, read 1',
            'return [proc_open(["cat"], [["pipe", "r"], ["pipe", "w"], ["null"]], $pipes), ...$pipes]',
            'fwrite($c[1], "stale\n")', 'fwrite($c[1], "own\n"); raise(trim(fgets($c[2])))', 'return raised("own")',
        ];
        yield 'a file and standard output, which cost no worker' => [
            'standard', 'kept, read ab', $file,
            'fwrite($c, "a"); fwrite(STDOUT, ""); fwrite(fopen("php://stderr", "w"), "")', 'fwrite($c, "b")',
            'return fread($c, 9)',
        ];
    }

    /**
     * @dataProvider clients
     * @group servers
     */
    public function testClient(string $extension, string $kind, string $connect, string ...$steps): void
    {
        extension_loaded($extension) || self::markTestSkipped("This PHP has no $extension");
        Server::isInstalled($kind) || self::markTestSkipped("No $kind server is installed");
        $this->assertOutcome('replaced, read 1', sprintf($connect, Server::shared($kind)->port), ...$steps);
    }

    public static function clients(): iterable
    {
        yield 'mysqli' => [
            'mysqli', Server::MYSQL,
            '$c = new mysqli("127.0.0.1", "root", "", "test", %d);'
            . '$c->query("CREATE TABLE IF NOT EXISTS leftovers (n INT)"); return $c',
            '$c->begin_transaction()', '$c->query("INSERT INTO leftovers VALUES (1)")',
            'return $c->query("SELECT count(*) FROM leftovers")->fetch_column()',
        ];
        yield 'pgsql' => [
            'pgsql', Server::POSTGRES,
            '$c = pg_connect("host=127.0.0.1 port=%d user=postgres");'
            . 'pg_query($c, "CREATE TABLE IF NOT EXISTS leftovers (n INT)"); return $c',
            'pg_query($c, "BEGIN")', 'pg_query($c, "INSERT INTO leftovers VALUES (1)")',
            'return pg_fetch_row(pg_query($c, "SELECT count(*) FROM leftovers"))[0]',
        ];
        yield 'Redis' => [
            'redis', Server::REDIS, '$c = new Redis(); $c->connect("127.0.0.1", %d); return $c',
            '$c->multi()', '$c->incr("leftovers")', 'return $c->get("leftovers")',
        ];
    }

    private function assertOutcome(string $expected, string $connect, string $begin, string $write, string $read): void
    {
        $functions = "function connect() { $connect; } function begin(\$c) { $begin; }"
            . "function write(\$c) { $write; } function read(\$c) { $read; }";

        self::assertPrints($expected, $this->script($functions . self::PROGRAM, workers: 1));
    }
}
