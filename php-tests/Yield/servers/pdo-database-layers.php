<?php

// servers: mysql pgsql
// needs: pdo_*
// One connection of a database layer, shared by twenty coroutines: each transaction commits or throws.

use Doctrine\DBAL\DriverManager;
use Illuminate\Database\Capsule\Manager;

require __DIR__ . '/../helpers.php';
require '/usr/share/php/Doctrine/DBAL/autoload.php';
require '/usr/share/php/Illuminate/Database/autoload.php';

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

check('DBAL', function () use ($driver, $name, $user, $place): array {
    $settings = ['driver' => "pdo_$driver", 'dbname' => $name, 'user' => $user];
    $connection = DriverManager::getConnection($settings + $place);
    return [fn (string $sql) => $connection->executeQuery($sql)->free(), $connection->transactional(...)];
});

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
