<?php

// drivers: mysql pgsql
// A dead connection is replaced, and nothing that may have run on it is run again.

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

create_items();
[$admin, $pdo] = [database(), pooled(1)];
$insert = fn (int $owner) => failure(fn () => $pdo->exec("INSERT INTO items (owner) VALUES ($owner)"));

kill_session($admin, alone(fn () => session_id_of($pdo)));
delay(0.05);
show('killed while idle', $insert(1));

$pdo->beginTransaction();
$insert(2);
kill_session($admin, session_id_of($pdo));
show('killed in a transaction', $insert(3), $pdo->inTransaction(), outcome(fn () => $pdo->exec('DELETE FROM items')));
show('commit', failure($pdo->commit(...)), $pdo->inTransaction(), $pdo->rollBack(), $insert(4));

$slow = async(function () use ($pdo, &$id): mixed {
    $id = session_id_of($pdo);
    return failure(fn () => $pdo->query(slow_query(1, FOR_EVER)));
});
wait_until(function () use (&$id): bool {
    return isset($id);
});
kill_session($admin, $id);
show('killed in a statement', $slow->await(), $insert(5));

show('cancelled', cancelled(fn () => $pdo->query(slow_query(1, 2))), first_value($pdo, 'SELECT 6'));

[$id, $admin] = [session_id_of($pdo), null];
delay(0);
if (!$child = pcntl_fork()) {
    exit(session_id_of($pdo) === $id ? 1 : 0);
}
pcntl_waitpid($child, $status);
show('a forked child has its own', $status, session_id_of($pdo) === $id);

$admin = database();
$checked = pooled(1, [PDO::ATTR_POOL_MIN => 1, PDO::ATTR_POOL_HEALTHCHECK_INTERVAL => 5]);
$sessions = 'SELECT MAX(' . pick('id) FROM information_schema.processlist', 'backend_start) FROM pg_stat_activity');
[$id, $newest] = [alone(fn () => session_id_of($checked)), first_value($admin, $sessions)];
kill_session($admin, $id);
wait_until(fn () => first_value($admin, $sessions) > $newest);
show('stored', stored_owners());

ini_set('zend.exception_ignore_args', '0');
$dsn = preg_replace('/dbname=\w+/', 'dbname=missing', getenv('SERVER_DSN')) . ';password=hunter2';
foreach ([0, 1] as $min) {
    try {
        (new PDO($dsn, null, 'hunter2', [PDO::ATTR_POOL_ENABLED => true, PDO::ATTR_POOL_MIN => $min]))->exec('BEGIN');
    } catch (PDOException $exception) {
        show('shows the password', str_contains(print_r($exception, true) . Voltaic\metrics(), 'hunter2'));
    }
}
