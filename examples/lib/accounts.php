<?php

// Accounts in SQLite. Hashing and queries both block, so each runs on a worker.

declare(strict_types=1);

namespace Accounts;

use Amp\Cancellation;
use PDO;

use function Voltaic\offload;

/** Each worker connects once, and keeps the connection for its later tasks. */
function database(string $path): PDO
{
    static $connections = [];
    if (!isset($connections[$path])) {
        $connection = new PDO("sqlite:$path");
        $connection->exec('CREATE TABLE IF NOT EXISTS accounts (name TEXT PRIMARY KEY, hash TEXT NOT NULL)');
        $connections[$path] = $connection;
    }

    return $connections[$path];
}

/** False if the name is taken. */
function register(string $path, string $name, string $password, ?Cancellation $cancellation = null): bool
{
    return offload(static function () use ($path, $name, $password): bool {
        $insert = database($path)->prepare('INSERT OR IGNORE INTO accounts VALUES (?, ?)');
        $insert->execute([$name, password_hash($password, PASSWORD_DEFAULT)]);

        return $insert->rowCount() === 1;
    }, $cancellation)->await();
}

function verify(string $path, string $name, string $password, ?Cancellation $cancellation = null): bool
{
    return offload(static function () use ($path, $name, $password): bool {
        $select = database($path)->prepare('SELECT hash FROM accounts WHERE name = ?');
        $select->execute([$name]);

        return password_verify($password, (string) $select->fetchColumn());
    }, $cancellation)->await();
}
