<?php

// drivers: mysql pgsql
// options: include_path=/usr/share/php
// The manual's recipes commit everything. On a shared framework connection, each coroutine commits or throws.

use Doctrine\DBAL\DriverManager;
use Illuminate\Database\MySqlConnection;
use Illuminate\Database\PostgresConnection;
use Revolt\EventLoop\FiberLocal;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';
require '/usr/share/php/Doctrine/DBAL/autoload.php';
require '/usr/share/php/Illuminate/Database/autoload.php';

function check(string $label, Closure $transaction): void
{
    create_items();
    $outcomes = each_of(20, fn (int $i) => failure(fn () => async($transaction, $i)->await()));
    $succeeded = array_values(array_filter($outcomes, 'is_int'));
    show($label, count($succeeded) === 20 ? 'all' : 'not all', stored_owners() === $succeeded);
}

$parameters = [
    'driver' => pick('pdo_mysql', 'pdo_pgsql'),
    'host' => '127.0.0.1',
    'port' => (int) getenv('SERVER_PORT'),
    'dbname' => pick('test', 'postgres'),
    'user' => pick('root', 'postgres'),
    'driverOptions' => [PDO::ATTR_POOL_ENABLED => true, PDO::ATTR_POOL_MAX => 4],
];
$dbal = fn ($db, int $i) => $db->transactional(fn () => $db->insert('items', ['owner' => $i]) ? $i : null);
$local = new FiberLocal(fn () => DriverManager::getConnection($parameters));
check('DBAL, one each', fn (int $i) => $dbal($local->get(), $i));
$shared = DriverManager::getConnection($parameters);
check('DBAL, shared', fn (int $i) => $dbal($shared, $i));
$shared = DriverManager::getConnection($parameters);
check('DBAL, shared and waiting', fn (int $i) => $shared->transactional(function () use ($shared, $i): int {
    delay($i / 500);
    $shared->insert('items', ['owner' => $i]);
    return $i;
}));

$pdo = pooled(4);
$class = pick(MySqlConnection::class, PostgresConnection::class);
$illuminate = fn ($db, int $i) => $db->transaction(
    fn () => $db->table('items')->find($db->table('items')->insertGetId(['owner' => $i]))->owner,
);
$local = new FiberLocal(fn () => new $class($pdo));
check('Illuminate, one each', fn (int $i) => $illuminate($local->get(), $i));
$shared = new $class($pdo);
check('Illuminate, shared', fn (int $i) => $illuminate($shared, $i));
