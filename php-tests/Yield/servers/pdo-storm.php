<?php

// servers: mysql pgsql
// needs: pdo_*
// Seeded transactions and queries on three shared connections, with deadlocks and cancellations. Nobody gets another's
// reply, what reported success is stored, and what was rolled back is not.

use Amp\CancelledException;
use Amp\TimeoutCancellation;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

function ask(PDO $pdo, int $value): PDOStatement
{
    $statement = $pdo->prepare('SELECT ? + 0');
    $statement->execute([$value]);
    $statement->fetchAll(PDO::FETCH_COLUMN) == [$value] or print("CROSSED $value\n");
    return $statement;
}

function store(PDO $pdo, int $value, Closure $meanwhile): void
{
    $pdo->beginTransaction();
    try {
        $pdo->exec("INSERT INTO items (owner) VALUES ($value)");
        $meanwhile();
    } catch (Throwable $failure) {
        $pdo->rollBack();
        throw $failure;
    }
    $pdo->commit();
}

create_items();
// MySQL's statements stay emulated: mysqlnd leaks a prepared one whose connection is lost, which valgrind reports.
$connect = database(...);
$connections = [$connect(), $connect(), $connect()];
$committed = $failures = [];
each_of(10, function (int $seed) use ($connect, &$connections, &$committed, &$failures): void {
    $random = new Randomizer(new Mt19937($seed + (int) getenv('SEED')));
    for ($value = 1000 * $seed; $value < 1000 * $seed + 60; ++$value) {
        $pdo = $connections[$slot = $random->getInt(0, 2)];
        $other = $connections[$random->getInt(0, 2)];
        $soon = new TimeoutCancellation($random->getInt(0, 1000) / 1e6);
        try {
            $kept = match ($action = $random->getInt(0, 19)) {
                0, 1, 2, 3 => store($pdo, $value, fn () => usleep(100)),
                4, 5, 6 => store($pdo, $value, fn () => ask($other, $value)),
                7, 8 => store($pdo, $value, fn () => yielding(fn () => usleep(500), $soon)),
                9 => yielding(fn () => ask($pdo, $value), $soon),
                10, 11 => Amp\delay(0),
                12 => gc_collect_cycles(),
                default => ask($pdo, $value),
            };
            $action <= 8 && $committed[] = $value;
        } catch (CancelledException) {
            continue;
        } catch (PDOException) {
            $connections[$slot] = $connect(); // A cancellation has cost it its connection.
        } catch (Error $error) {
            str_contains($error->getMessage(), 'would deadlock') || $failures[] = $error->getMessage();
        }
    }
});
sort($committed);
show('stored exactly what was committed', stored_owners() === $committed, count($committed) > 50, $failures);
