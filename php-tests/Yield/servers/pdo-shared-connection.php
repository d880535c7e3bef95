<?php

// servers: mysql pgsql
// needs: pdo_*

use function Amp\async;
use function Voltaic\blocking;
use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

function persistent(): PDO
{
    return database([PDO::ATTR_PERSISTENT => true]);
}

create_items();
$pdo = database([PDO::ATTR_EMULATE_PREPARES => false]);
together('queries', fn (int $i) => $pdo->query(slow_query($i, 0.001))->fetchColumn());
together('lastInsertId', function (int $i) use ($pdo): int {
    $pdo->exec("INSERT INTO items (owner) VALUES ($i)");
    return $pdo->query('SELECT owner FROM items WHERE id = ' . $pdo->lastInsertId())->fetchColumn();
});
together('statements dropped while it is busy', function (int $i) use ($pdo): mixed {
    $statement = $pdo->prepare(slow_query('? + 0', 0.001));
    $statement->execute([$i]);
    foreach ($statement as [$value]) {
        usleep(100);
    }
    usleep(100);
    return $value;
});
together('statements in cycles', function (int $i) use ($pdo): mixed {
    $holder = new stdClass();
    [$holder->self, $holder->statement] = [$holder, $pdo->query(slow_query($i, 0.001))];
    $value = $holder->statement->fetchColumn();
    $holder = null;
    usleep(100);
    gc_collect_cycles();
    return $value;
});

$pdo->exec('DELETE FROM items');
each_of(10, function (int $i) use ($pdo): void {
    $i % 4 < 2 ? $pdo->beginTransaction() : $pdo->exec('BEGIN');
    $pdo->exec("INSERT INTO items (owner) VALUES ($i)");
    usleep(1000);
    $i % 2 ? $pdo->rollBack() : $pdo->commit();
});
show('transactions that sleep', stored_owners());

yielding(function () use ($pdo): void {
    $pdo->beginTransaction();
    async(fn () => $pdo->exec('DELETE FROM items WHERE owner > 0'))->await();
    $pdo->commit();
});
show("a child in its parent's transaction", stored_owners());

$pair = [$pdo, database()];
$begun = 0;
$outcomes = each_of(2, function (int $i) use ($pair, &$begun): mixed {
    $pair[$i]->beginTransaction();
    for (++$begun; $begun < 2;) {
        usleep(100);
    }
    try {
        return outcome(fn () => $pair[1 - $i]->query('SELECT 1')->fetchColumn());
    } finally {
        $pair[$i]->rollBack();
    }
});
sort($outcomes);
show("each wants the other's connection", ...$outcomes);

$query = started(fn () => $pdo->query(slow_query(5))->fetchColumn());
show('atomic code', outcome(fn () => blocking(fn () => $pdo->query('SELECT 1'))));
show('code outside any scope', $pdo->query('SELECT 6')->fetchColumn(), $query->await());

together('persistent', fn (int $i) => persistent()->query(slow_query($i, 0.001))->fetchColumn());
$idle = persistent();
$transaction = started(function (): bool {
    $pdo = persistent();
    $pdo->beginTransaction();
    $pdo->exec('INSERT INTO items (owner) VALUES (7)');
    return $pdo->commit();
});
$idle = null;
show('a persistent twin is dropped meanwhile', $transaction->await(), stored_owners());
