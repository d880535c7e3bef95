<?php

// A worker keeps its connection in a static, as the manual advises.
// After a timeout, no later task finds it in a transaction.
// environment: ASYNC_WORKERS=1
function db(): PDO
{
    static $db;
    if (!$db) {
        ($db = new PDO('sqlite::memory:'))->exec('CREATE TABLE t (a)');
    }
    return $db;
}
function transaction(Closure $body): void
{
    db()->beginTransaction();
    try {
        $body();
    } catch (Throwable $e) {
        db()->rollBack();
        throw $e;
    }
    db()->commit();
}
for ($i = 0; $i < 200; $i++) {
    try {
        Voltaic\offload(function (): void {
            while (true) {
                transaction(fn () => db()->exec('INSERT INTO t VALUES (1)'));
            }
        }, new Amp\TimeoutCancellation(0.01))->await();
    } catch (Amp\CancelledException) {
    }
    Voltaic\offload(fn () => db()->inTransaction())->await() && exit("open after timeout $i\n");
}
echo "no later task found one\n";
