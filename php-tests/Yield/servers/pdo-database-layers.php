<?php

// servers: mysql pgsql
// needs: pdo_*
// options: include_path=/usr/share/php error_reporting=22527
// One connection of a database layer, shared by twenty coroutines: each transaction commits or throws.

use Doctrine\DBAL\DriverManager;
use Illuminate\Database\Capsule\Manager;

require __DIR__ . '/../helpers.php';
require 'Doctrine/DBAL/autoload.php';
require 'Illuminate/Database/autoload.php';

/** @param Closure(): array{Closure, Closure} $connect returns the functions that run a statement and a transaction */
function check(string $layer, Closure $connect): void
{
    $preludes = [
        'at once' => fn () => null,
        'after a query' => fn (int $i, Closure $run) => $run(slow_query(0, 0.001)),
        "during others' queries" => fn (int $i, Closure $run) => $i % 3 ? usleep(500 * $i) : $run(slow_query(0, 0.005)),
    ];
    foreach ($preludes as $label => $prelude) {
        create_items();
        [$run, $transaction] = $connect();
        $outcomes = each_of(20, fn (int $i) => outcome(function () use ($i, $prelude, $run, $transaction): int {
            $prelude($i, $run);
            return $transaction(function () use ($i, $run): int {
                usleep(100);
                $run("INSERT INTO items (owner) VALUES ($i)");
                return $i % 5 ? $i : throw new Exception('undone');
            });
        }));
        $failures = array_count_values(array_filter($outcomes, 'is_string'));
        show("$layer, $label", $failures, stored_owners() === array_values(array_filter($outcomes, 'is_int')));
    }
}

$driver = strstr(getenv('SERVER_DSN'), ':', true);
[$name, $user] = $driver === 'mysql' ? ['test', 'root'] : ['postgres', 'postgres'];
$place = ['host' => '127.0.0.1', 'port' => (int) getenv('SERVER_PORT'), 'password' => '', 'charset' => 'utf8'];

$dbal = fn (string $it) => DriverManager::getConnection(['driver' => $it, 'dbname' => $name, 'user' => $user] + $place);
$native = $driver === 'mysql' ? 'mysqli' : 'pgsql';
foreach (['DBAL' => "pdo_$driver", 'DBAL without PDO' => $native] as $label => $it) {
    check($label, function () use ($dbal, $it): array {
        $connection = $dbal($it);
        return [fn (string $sql) => $connection->executeQuery($sql)->free(), $connection->transactional(...)];
    });
}

create_items();
$connection = $dbal("pdo_$driver");
$connection->connect();
show('a transaction after a cancellation', cancelled(fn () => [
    outcome(fn () => sleep(FOR_EVER)),
    $connection->transactional(fn () => $connection->insert('items', ['owner' => 1])),
    $connection->getTransactionNestingLevel(),
]), stored_owners());

$pdo = $connection->getNativeConnection();
$query = started(fn () => $pdo->query(slow_query(3))->fetchColumn());
ob_start();
$inserted = outcome(fn () => $connection->transactional(fn () => $connection->insert('items', ['owner' => 2])));
ob_end_clean();
show('a transaction where calls block, during a query', $inserted, $query->await(), stored_owners());

$illuminate = function () use ($driver, $name, $user, $place): Illuminate\Database\Connection {
    $manager = new Manager();
    $manager->addConnection(['driver' => $driver, 'database' => $name, 'username' => $user] + $place);
    return $manager->getConnection();
};
check('Illuminate', function () use ($illuminate): array {
    $connection = $illuminate();
    return [$connection->statement(...), $connection->transaction(...)];
});

create_items();
$connection = $illuminate();
together('ids while it first connects', function (int $i) use ($connection): int {
    return $connection->table('items')->find($connection->table('items')->insertGetId(['owner' => $i]))->owner;
});
