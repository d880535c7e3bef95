<?php

// servers: mysql pgsql
// needs: pdo_*
// A layer's transaction begins before any other code runs. The insert that it overtakes is not told the wrong id.

require __DIR__ . '/../helpers.php';

final class Layer
{
    public function __construct(private readonly PDO $pdo)
    {
    }

    public function beginTransaction(): bool
    {
        return $this->pdo->beginTransaction();
    }
}

create_items();
$pdo = database();
$insert = started(fn () => [$pdo->exec('INSERT INTO items (owner) VALUES (1)'), outcome($pdo->lastInsertId(...))]);
show('others ran', started(fn () => lets_others_run(function () use ($pdo): void {
    (new Layer($pdo))->beginTransaction();
    $pdo->exec('INSERT INTO items (owner) VALUES (2)');
    usleep(1000);
    $pdo->commit();
}))->await());
show('the insert', $insert->await(), stored_owners());
show('afterwards calls yield again', started(fn () => lets_others_run(fn () => $pdo->query(slow_query(1))))->await());
