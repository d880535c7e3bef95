<?php

// drivers: mysql pgsql sqlite
// When a coroutine has a connection, and what happens when there is none left.

use Amp\TimeoutCancellation;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

$pdo = pooled(1);
$pool = $pdo->getPool();
$one = fn () => first_value($pdo, 'SELECT 1');
show('connects on first use', $pdo->inTransaction(), count($pool), $one(), $pool->activeCount());
delay(0);
show('gives back when it waits', $pool->activeCount(), $pool->idleCount());

$statement = $pdo->query('SELECT 1');
show('child of the holder', alone($one));
show('second PDO of the holder', outcome(fn () => first_value(pooled(1), 'SELECT 1')));
show('where it cannot wait', started(fn () => Voltaic\blocking($one))->await());
show('cancelled', started(fn () => Voltaic\yielding($one, new TimeoutCancellation(0.001)))->await() !== 1);
$waiter = started($one);
show('dump', strstr(strstr(Voltaic\dump(), "\nPool "), "\n    "));
show('metrics', array_map(fn ($name) => array_sum(Voltaic\stats()["pool_$name"]), ['size', 'in_use', 'waiters']));
$statement = null;
show('once the statement has gone', $waiter->await(), array_sum(Voltaic\stats()['pool_waits']));

$statement = alone(fn () => $pdo->query('SELECT 2'));
show('a statement outlives its coroutine', $pool->activeCount(), $statement->fetchColumn());
$statement = null;

$hasRun = false;
$busy = async(function () use ($one, &$hasRun): void {
    while (!$hasRun) {
        $one();
        pick(sqlite: true) && delay(0);
    }
});
show('a busy coroutine gives way', $hasRun = alone($one), $busy->await());

$hasty = pooled(1, [PDO::ATTR_POOL_TIMEOUT => 1]);
$statement = $hasty->query('SELECT 1');
show('timeout', started(fn () => $hasty->query('SELECT 1'))->await());

show('not for borrowing', failure($pool->acquire(...)), failure($pool->tryAcquire(...)));
$pool->deactivate();
show('breaker', outcome($one));
$pool->close();
show('closed', outcome($one), first_value(pooled(1), 'SELECT 1'));
