<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Server;

/** Tasks that interleave in a worker and share a connection stay out of each other's transactions. */
final class SharedConnectionTest extends OffloadTestCase
{
    private const SQLITE = 'function connect() { return new PDO("sqlite:" . getenv("FLAGS") . "/db"); }';
    private const PDO = <<<'PHP'
        function begin($c) { $c->beginTransaction(); }
        function sql($c, $sql) { ($s = $c->prepare($sql))->execute(); return $s->columnCount() ? $s->fetch()[0] : 0; }
        PHP;

    private const SQLITE3 = <<<'PHP'
        function connect() { return new SQLite3(getenv('FLAGS') . '/db'); }
        function begin($c) { $c->exec('BEGIN'); }
        PHP;

    /** The owner has begun and written 1, and the neighbour is about to write 10. */
    private const START = <<<'PHP'
        function db() { static $db; return $db ??= connect(); }
        function write($n) { sql(db(), 'INSERT INTO ' . TABLE . " VALUES ($n)"); }
        function total($c) { return (int) sql($c, 'SELECT sum(n) FROM ' . TABLE); }
        function pause($flag) { while (!raised($flag)) { oxphp_usleep(1000); } }
        function outcome($id) {
            try { return oxphp_async_await($id); } catch (Exception $e) { return $e->getMessage(); }
        }
        define('TABLE', 't' . getmypid());
        sql(connect(), 'CREATE TABLE ' . TABLE . ' (n INT)');
        $owner = oxphp_async(function () { own(); });
        waitFor('begun');
        $neighbour = oxphp_async(function () {
            $seen = total(db());
            raise('writing');
            write(10);
            return "saw $seen";
        });
        waitFor('writing');
        PHP;
    private const TIME_OUT = 'try { oxphp_async_await($owner, 0.001); } catch (OxPHP\Async\TimeoutException) {}';
    private const REPORT = 'echo outcome($neighbour), ", total ", total(connect());';

    public function testAWriteWaitsForTheCommit(): void
    {
        $own = 'begin(db()); write(1); raise("begun"); pause("writing"); oxphp_usleep(1000); write(total(db()));'
            . 'db()->commit();';
        self::assertPrints('saw 1, total 12', $this->program($own, ''));
    }

    public function testAWriteSurvivesTheOtherTasksRollback(): void
    {
        $own = 'begin(db()); write(1); raise("begun"); pause("writing"); db()->rollBack();';
        self::assertPrints('saw 1, total 10', $this->program($own, ''));
    }

    public function testAWriteSurvivesTheOtherTasksTimeout(): void
    {
        self::assertPrints('saw 1, total 10', $this->program(null, self::TIME_OUT));
    }

    public function testATransactionThatWasBegunInSqlCountsToo(): void
    {
        $own = 'db()->exec("BEGIN IMMEDIATE"); write(1); raise("begun"); oxphp_sleep(60);';
        self::assertPrints('saw 1, total 10', $this->program($own, self::TIME_OUT));
    }

    /**
     * @requires extension sqlite3
     * @testWith ["return $c->querySingle($sql);"]
     *           ["$rows = $c->prepare($sql)->execute(); return $rows->numColumns() ? $rows->fetchArray()[0] : 0;"]
     */
    public function testTheSqlite3Class(string $query): void
    {
        $client = self::SQLITE3 . "function sql(\$c, \$sql) { $query }";
        self::assertPrints('saw 1, total 10', $this->program(null, self::TIME_OUT, $client));
    }

    public function testTasksThatShareAPooledPdoHaveTransactionsAtOnce(): void
    {
        self::needSqlite();
        self::assertPrints('[true,true]', $this->script(<<<'PHP'
            function db() {
                static $db;
                return $db ??= new PDO('sqlite:' . getenv('FLAGS') . '/db', options: [PDO::ATTR_POOL_ENABLED => true]);
            }
            $task = function (string $own, string $other) {
                db()->beginTransaction();
                raise($own);
                waitFor($other);
                return db()->commit();
            };
            $ids = [oxphp_async($task, 'a', 'b'), oxphp_async($task, 'b', 'a')];
            show(fn () => array_values(oxphp_async_await_all($ids)));
            PHP, workers: 1));
    }

    public function testAWriteSurvivesTheOtherTasksFailure(): void
    {
        $own = 'begin(db()); write(1); raise("begun"); pause("writing"); throw new Exception();';
        self::assertPrints('saw 1, total 10', $this->program($own, ''));
    }

    public function testATransactionThatACoroutineMayGoOnWithIsNotRolledBack(): void
    {
        $own = 'Amp\async(function () { begin(db()); write(1); raise("begun"); pause("never"); })->await();';
        self::assertPrints(
            '%sPDO::prepare() would write inside a transaction that a failed or cancelled task has left open, total 0',
            $this->program($own, self::TIME_OUT),
        );
    }

    public function testTheWaitHasALimit(): void
    {
        self::assertPrints(
            "%sPDO::prepare() gave up waiting for the end of another task's transaction after %s, total 0",
            $this->program(null, '')->ini(['default_socket_timeout' => '1']),
        );
    }

    public function testALaterTaskDoesNotWriteIntoAFailedTasksTransaction(): void
    {
        self::needSqlite();
        self::assertPrints('10', $this->script(self::SQLITE . self::PDO . <<<'PHP'
            function db() { static $db; return $db ??= connect(); }
            sql(connect(), 'CREATE TABLE t (n)');
            try {
                run(function () { begin(db()); sql(db(), 'INSERT INTO t VALUES (1)'); throw new Exception(); });
            } catch (OxPHP\Async\AsyncException) {
            }
            run(fn () => sql(db(), 'INSERT INTO t VALUES (10)'));
            echo sql(connect(), 'SELECT sum(n) FROM t');
            PHP, workers: 1));
    }

    /**
     * @dataProvider clients
     * @group servers
     */
    public function testClient(string $extension, string $kind, string $client, string $yielding): void
    {
        extension_loaded($extension) || self::markTestSkipped("This PHP has no $extension");
        Server::isInstalled($kind) || self::markTestSkipped("No $kind server is installed");
        $php = $this->program(null, self::TIME_OUT, sprintf($client, Server::shared($kind)->port));

        self::assertPrints('saw 1, total 10', $php->ini(['voltaic.yielding' => $yielding]));
    }

    public static function clients(): iterable
    {
        $pdo = static fn (string $source): string => "function connect() { return new PDO($source); }" . self::PDO;
        $clients = [
            'pdo_mysql' => [Server::MYSQL, $pdo('"mysql:host=127.0.0.1;port=%d;dbname=test", "root"')],
            'pdo_pgsql' => [Server::POSTGRES, $pdo('"pgsql:host=127.0.0.1;port=%d", "postgres"')],
            'mysqli' => [Server::MYSQL, <<<'PHP'
                function connect() { return new mysqli('127.0.0.1', 'root', '', 'test', %d); }
                function begin($c) { $c->begin_transaction(); }
                function sql($c, $sql) { return ($result = $c->query($sql)) === true ? 0 : $result->fetch_column(); }
                PHP],
            'pgsql' => [Server::POSTGRES, <<<'PHP'
                function connect() {
                    return pg_connect('host=127.0.0.1 port=%d user=postgres', PGSQL_CONNECT_FORCE_NEW);
                }
                function begin($c) { pg_query($c, 'BEGIN'); }
                function sql($c, $sql) { return pg_fetch_row(pg_query_params($c, $sql, []))[0] ?? 0; }
                PHP],
        ];
        foreach ($clients as $extension => $client) {
            yield $extension => [$extension, ...$client, '0'];
            yield "$extension, yielding" => [$extension, ...$client, '1'];
        }
    }

    /** @param ?string $own What the first task does. By default it stays in its transaction. */
    private function program(?string $own, string $meanwhile, ?string $client = null): Php
    {
        $client ?? self::needSqlite();
        $client ??= self::SQLITE . self::PDO;
        $own ??= 'begin(db()); write(1); raise("begun"); oxphp_sleep(60);';

        return $this->script("$client function own() { $own }" . self::START . $meanwhile . self::REPORT, workers: 1);
    }

    private static function needSqlite(): void
    {
        extension_loaded('pdo_sqlite') || self::markTestSkipped('This PHP has no pdo_sqlite');
    }
}
