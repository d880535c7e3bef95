<?php

// servers: mysql pgsql
// needs: pdo_*

use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

together('connect and query', fn (int $i) => database()->query(slow_query($i))->fetchColumn());
together('prepared', function (int $i): mixed {
    $statement = database([PDO::ATTR_EMULATE_PREPARES => false])->prepare(slow_query('? + 0'));
    $statement->execute([$i]);
    return $statement->fetchColumn();
});

$pdo = database();
show('in a transaction', yielding(fn () => [
    $pdo->beginTransaction(),
    lets_others_run(fn () => $pdo->query(slow_query(1))),
    lets_others_run(fn () => usleep(1000)),
    $pdo->commit(),
]));
$mistake = fn () => $pdo->query('SELECT nonsense');
show('the same error', started($mistake)->await() === outcome($mistake));

$connecting = started(database(...));
show("another coroutine's warning stays one", outcome(fn () => @hex2bin('x')), $connecting->await() instanceof PDO);

$value = str_repeat('7', random_int(3, 3));
$statement = $pdo->prepare('SELECT CAST(? AS CHAR(3))');
$statement->bindParam(1, $value);
$execution = started(fn () => $statement->execute());
$value = str_repeat('8', random_int(3, 3));
$other = str_repeat('9', random_int(3, 3));
show('a bound variable that changes', $execution->await(), $statement->fetchColumn());

show('cancelled', cancelled(fn () => $pdo->query(slow_query(1, 30))));
show('the next query fails', str_starts_with(outcome(fn () => $pdo->query('SELECT 2')), 'PDOException'));

create_items();
$pdo = database();
$pdo->beginTransaction();
show('after a cancellation elsewhere', cancelled(fn () => [
    outcome(fn () => sleep(FOR_EVER)),
    outcome(fn () => $pdo->exec('INSERT INTO items (owner) VALUES (1)')),
    $pdo->query(' rollback') && !$pdo->inTransaction(),
]), $pdo->query('SELECT COUNT(*) FROM items')->fetchColumn());
