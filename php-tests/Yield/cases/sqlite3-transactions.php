<?php

// SQLite3 never yields, but its transaction keeps the turn through the coroutine's other blocking calls.
// needs: sqlite3

use function Amp\Future\await;

require __DIR__ . '/../helpers.php';

$db = new SQLite3(':memory:');
$db->enableExceptions(true);
$db->exec('CREATE TABLE t (n)');
$insert = $db->prepare('INSERT INTO t VALUES (10)');
await([
    started(function () use ($db): void {
        $db->exec('BEGIN; INSERT INTO t VALUES (1)');
        usleep(1000);
        $db->exec('ROLLBACK');
    }),
    started(fn () => $insert->execute()),
]);
show('kept', $db->querySingle('SELECT sum(n) FROM t'));

$writer = started(function () use ($db): bool {
    $db->exec('BEGIN');
    usleep(1000);
    return $db->exec('COMMIT');
});
show('close() waits', $db->close(), $writer->await());
show('closed', outcome($insert->execute(...)), outcome(fn () => $db->exec('SELECT 1')));
$blank = (new ReflectionClass(SQLite3::class))->newInstanceWithoutConstructor();
show('never opened', outcome(fn () => $blank->exec('')));
