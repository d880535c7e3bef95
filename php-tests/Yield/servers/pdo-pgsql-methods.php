<?php

// servers: pgsql
// needs: pdo_pgsql
// options: error_reporting=22527

require __DIR__ . '/../helpers.php';

create_items();
$pdo = database();
$pdo->exec('INSERT INTO items (owner) VALUES (7)');
together("the driver's own methods", fn (int $i) => $i % 2
    ? $pdo->query(slow_query($i, 0.001))->fetchColumn()
    : ($pdo->pgsqlCopyToArray('items') === ["1\t7\n"] ? $i : null));

together('cursors', function (int $i) use ($pdo): int {
    $rows = $pdo->prepare("SELECT generate_series(1, $i)", [PDO::ATTR_CURSOR => PDO::CURSOR_SCROLL]);
    $rows->execute();
    $last = 0;
    foreach ($rows as [$last]) {
        usleep(10);
    }
    return $last;
}, 8);
Amp\delay(0);
show('statements left on the server', $pdo->query('SELECT COUNT(*) - 1 FROM pg_prepared_statements')->fetchColumn());

show('dropping a statement yields', started(function () use ($pdo): bool {
    $statement = $pdo->query('SELECT 1');
    return lets_others_run(function () use (&$statement): void {
        $statement = null;
    });
})->await());
$rows = $pdo->prepare('SELECT generate_series(1, 2)', [PDO::ATTR_CURSOR => PDO::CURSOR_SCROLL]);
$rows->execute();
$locker = database();
$locker->query('SELECT pg_advisory_lock(2)');
$query = started(fn () => $pdo->query('SELECT 1 FROM pg_advisory_xact_lock(2)')->fetchColumn());
$outcome = cancelled(function () use ($rows): void {
    foreach ($rows as $row) {
        echo "not reached\n";
    }
});
$locker = null;
show('a cancelled foreach', $outcome, $query->await());

$pdo->exec('LISTEN news');
$listener = started(fn () => $pdo->pgsqlGetNotify(PDO::FETCH_ASSOC, FOR_EVER * 1000)['payload']);
database()->exec("NOTIFY news, 'hello'");
show('notification', $listener->await());
