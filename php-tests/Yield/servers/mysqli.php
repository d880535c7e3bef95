<?php

// servers: mysql
// needs: mysqli pdo_mysql

require __DIR__ . '/../helpers.php';

function connect(string $prefix = ''): mysqli
{
    return new mysqli("{$prefix}127.0.0.1", 'root', '', 'test', (int) getenv('SERVER_PORT'));
}

together('own links', fn (int $i) => connect()->query(slow_query($i))->fetch_column());
together('persistent links', fn (int $i) => connect('p:')->query(slow_query($i))->fetch_column());
together('and again', fn (int $i) => connect('p:')->query(slow_query($i))->fetch_column());

$link = connect();
together('one link', fn (int $i) => match ($i % 3) {
    0 => mysqli_fetch_column(mysqli_query($link, slow_query($i, 0.001))),
    1 => $link->execute_query(slow_query('?', 0.001), [$i])->fetch_column(),
    2 => (function () use ($link, $i): mixed {
        $statement = new mysqli_stmt($link, slow_query('?', 0.001));
        $statement->execute([$i]);
        $value = $statement->get_result()->fetch_column();
        usleep(100);
        return $value;
    })(),
});
together('unbuffered rows', function (int $i) use ($link): int {
    foreach ($link->query("SELECT seq FROM seq_0_to_$i", MYSQLI_USE_RESULT) as $row) {
        usleep(10);
    }
    return $row['seq'];
}, 8);

create_items();
each_of(6, function (int $i) use ($link): void {
    $link->begin_transaction();
    $link->query("INSERT INTO items (owner) VALUES ($i)");
    usleep(1000);
    $i % 2 ? $link->rollback() : $link->commit();
});
show('transactions that sleep', stored_owners());

$query = started(fn () => $link->query(slow_query(1))->fetch_column());
$closing = started(fn () => $link->close());
show('closed during a query', $query->await(), $closing->await(), outcome(fn () => $link->query('SELECT 1')));

$link = connect();
$statement = $link->prepare(slow_query(2));
$execution = started(fn () => $statement->execute() ? $statement->get_result()->fetch_column() : null);
$link = null;
show('dropped during a statement', $execution->await());

$link = connect();
show('cancelled', cancelled(fn () => $link->query(slow_query(1, 30))), outcome(fn () => $link->query('SELECT 2')));
