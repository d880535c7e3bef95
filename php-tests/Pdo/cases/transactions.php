<?php

// drivers: mysql pgsql sqlite
// A transaction is its coroutine's own, and is never dropped in silence.

use Revolt\EventLoop;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

create_items();
$pdo = pooled(3);
$insert = fn (int $owner) => $pdo->exec("INSERT INTO items (owner) VALUES ($owner)");

together('ids', function (int $i) use ($pdo, $insert): int {
    $i % 2 && $pdo->beginTransaction();
    $insert($i);
    delay(0.001);
    $id = $pdo->lastInsertId();
    $pdo->inTransaction() === (bool) ($i % 2) || throw new Exception("another coroutine's transaction");
    $i % 2 && $pdo->commit();
    return first_value($pdo, "SELECT owner FROM items WHERE id = $id");
});

create_items();
show('left open', alone(fn () => $pdo->beginTransaction() && $insert(1)));
show('left open by SQL', alone(fn () => $pdo->exec('BEGIN') + $insert(2)));
show('its own failure', alone(fn () => $pdo->beginTransaction() && $insert(3) && throw new Exception('own')));
show('its PDO is gone', alone(function (): void {
    $own = pooled(3);
    $own->beginTransaction();
    $own->exec('INSERT INTO items (owner) VALUES (4)');
}));
show('a statement outlives it', alone(function () use ($pdo, $insert, &$kept): void {
    $pdo->beginTransaction();
    $insert(5);
    $kept = $pdo->query('SELECT 1');
}));
$careless = async(fn () => $pdo->beginTransaction() && $insert(5));
show('the next needs its locks', alone(fn () => $pdo->exec('DELETE FROM items')), failure($careless->await(...)));
show('in map()', outcome(fn () => async(fn () => 6)->map(fn ($n) => $pdo->beginTransaction() && $insert($n))->await()));
EventLoop::setErrorHandler(fn (Throwable $error) => show('in a callback', $error->getMessage()));
EventLoop::defer(fn () => [] === [$pdo->beginTransaction(), $insert(7)] ?: null);
EventLoop::run();
show('prepared before it began', alone(function () use ($pdo): bool {
    $statement = $pdo->prepare('INSERT INTO items (owner) VALUES (8)');
    return $pdo->beginTransaction() && $statement->execute() && $pdo->rollBack();
}));
show('begun in SQL', alone(fn () => [$pdo->exec('BEGIN'), $insert(9), $pdo->inTransaction(), $pdo->commit()][2]));
show('empty', $pdo->beginTransaction(), outcome($pdo->beginTransaction(...)), $pdo->commit());
show('none', outcome($pdo->commit(...)), outcome($pdo->rollBack(...)));
show('savepoint', outcome(fn () => $pdo->exec('SAVEPOINT a')));
$statement = $pdo->prepare('INSERT INTO items (owner) VALUES (10)');
show("another's statement", alone(fn () => $statement->execute()));
show('stored', stored_owners());

$statement = null;
wait_until(fn () => !$pdo->getPool()->activeCount());
ini_set('display_errors', '1');
ini_set('log_errors', '0');
$pdo->beginTransaction();
