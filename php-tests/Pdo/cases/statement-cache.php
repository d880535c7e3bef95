<?php

// A connection keeps statements prepared for its next borrowers, who get the answers that new ones would give.
// drivers: mysql pgsql

require __DIR__ . '/../helpers.php';

/** Runs the query in a coroutine of its own, and returns its first row. */
function ask(PDO $pdo, string $sql, ?array $values = null): mixed
{
    return alone(fn () => failure(function () use ($pdo, $sql, $values): mixed {
        $statement = $pdo->prepare($sql);
        $statement->execute($values);
        return $statement->fetch(PDO::FETCH_NUM);
    }));
}

/** Runs the call, and returns how many statements the server has prepared for it and how many it now holds. */
function counts(PDO $pdo, Closure $call): array
{
    $mysql = fn (string $name) => (int) unprepared($pdo, "SHOW SESSION STATUS LIKE 'Com_stmt_$name'")[0][1];
    $names = fn () => array_column(unprepared($pdo, 'SELECT name FROM pg_prepared_statements'), 0);
    $before = pick(fn () => $mysql('prepare'), $names)();
    $call();
    return pick(
        fn () => [$mysql('prepare') - $before, $mysql('prepare') - $mysql('reprepare') - $mysql('close')],
        fn () => [count(array_diff($names(), $before)), count($names())],
    )();
}

function unprepared(PDO $pdo, string $sql): array
{
    return alone(function () use ($pdo, $sql): array {
        $pdo->setAttribute(PDO::ATTR_EMULATE_PREPARES, true);
        $rows = $pdo->query($sql)->fetchAll(PDO::FETCH_NUM);
        $pdo->setAttribute(PDO::ATTR_EMULATE_PREPARES, false);
        return $rows;
    });
}

$admin = database();
$table = 'cached_' . getmypid();
$admin->exec("CREATE TABLE $table (id INT PRIMARY KEY, name TEXT); INSERT INTO $table VALUES (1, 'a'), (2, 'b')");
$pdo = pooled(1, [PDO::ATTR_POOL_STMT_CACHE_SIZE => 2, PDO::ATTR_EMULATE_PREPARES => false]);
[$a, $b, $c] = ["SELECT * FROM $table WHERE id = ?", "SELECT name FROM $table WHERE id = :id", 'SELECT 3'];

show('five borrowers', counts($pdo, function () use ($pdo, $a): void {
    show('rows', ...array_map(fn (int $id) => ask($pdo, $a, [$id]), [1, 2, 3, 2, 1]));
}));
show('no values are left over', ask($pdo, $a));
show('named', ask($pdo, $b, ['id' => 1]), ask($pdo, $b, ['id' => 2]));
show('the oldest goes', counts($pdo, fn () => [ask($pdo, $a, [1]), ask($pdo, $c), ask($pdo, $a, [1])]));
show('the newest stay', counts($pdo, fn () => [ask($pdo, $a, [1]), ask($pdo, $c)]));
show('emulated', unprepared($pdo, $c), counts($pdo, fn () => ask($pdo, $c)));
show('long SQL', counts($pdo, fn () => ask($pdo, $c . str_repeat(' ', 20_000)))[1]);
show('two at once', alone(function () use ($pdo, $a): array {
    [$first, $second] = [$pdo->prepare($a), $pdo->prepare($a)];
    $first->execute([1]);
    $second->execute([2]);
    return [$first->fetchColumn(1), $second->fetchColumn(1)];
}), counts($pdo, fn () => ask($pdo, $a, [1])));
show('unread rows', ask($pdo, "SELECT id FROM $table ORDER BY id"), ask($pdo, "SELECT id FROM $table ORDER BY id"));

$insert = "INSERT INTO $table (id) VALUES (?)";
$add = fn (int $id) => alone(fn () => failure(fn () => $pdo->prepare($insert)->execute([$id])));
show('after a failure', $add(3), $add(3), $add(4), first_value($admin, "SELECT COUNT(*) FROM $table"));

ask($pdo, $a, [1]);
$admin->exec("ALTER TABLE $table ADD size INT DEFAULT 7");
show('a new column', ask($pdo, $a, [1]), counts($pdo, fn () => ask($pdo, $a, [1])));
$admin->exec("ALTER TABLE $table DROP size");
$inTransaction = fn () => alone(function () use ($pdo, $a): mixed {
    $pdo->beginTransaction();
    $statement = $pdo->prepare($a);
    $row = failure(fn () => $statement->execute([1]) ? $statement->fetch(PDO::FETCH_NUM) : null);
    $pdo->rollBack();
    return $row;
});
show('in a transaction', $inTransaction() === pick([1, 'a'], PDOException::class), $inTransaction());

$now = pick('SELECT NOW(6)', "SELECT 'now'::timestamp");
show('time passes', ask($pdo, $now) < ask($pdo, $now));

ask($pdo, $a, [1]);
show('a changed session', alone(function () use ($pdo, $a, $table): mixed {
    $pdo->exec("CREATE TEMPORARY TABLE $table (id INT)");
    $pdo->exec("INSERT INTO $table VALUES (1)");
    $pdo->beginTransaction();
    $statement = $pdo->prepare($a);
    $statement->execute([1]);
    $row = $statement->fetch(PDO::FETCH_NUM);
    $pdo->commit();
    return $row;
}), ask($pdo, $a, [1]));

kill_session($admin, alone(fn () => session_id_of($pdo)));
Amp\delay(0.002);
show('a new connection', ask($pdo, $a, [2]));
$admin->exec("DROP TABLE $table");
$leftForShutdown = $pdo->prepare($c);
