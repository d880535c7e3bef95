<?php

// drivers: mysql pgsql sqlite
// Objects, coroutines and the script end in awkward orders.

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

create_items();
$pool = pooled(2)->getPool();
$insert = fn (PDO $pdo, int $owner) => $pdo->exec("INSERT INTO items (owner) VALUES ($owner)");

$statement = pooled(2)->prepare('INSERT INTO items (owner) VALUES (?)');
show('a statement without its PDO', $statement->execute([1]));
$statement = null;

alone(function () use ($insert): void {
    $cycle = new stdClass();
    [$cycle->self, $cycle->pdo] = [$cycle, pooled(2)];
    $cycle->statement = $cycle->pdo->query('SELECT 1');
    $insert($cycle->pdo, 2);
});
gc_collect_cycles();
wait_until(fn () => !$pool->activeCount());

$pdo = pooled(2);
$fibers = array_map(fn () => new Fiber(fn () => Fiber::suspend(first_value($pdo, 'SELECT 1'))), range(1, 5));
show('plain fibers, without the loop', array_map(fn (Fiber $fiber) => $fiber->start(), $fibers));
$fibers = null;

$random = new Random\Randomizer(new Random\Engine\Mt19937(1));
$pieces = ["'", '"', '`', '\\', '$', '$a$', '/*', '/*!', '*/', '--', '#', "\0", "\n", '[', ';', '(', '@', 'e', ' '];
for ($i = 0; $i < 300; $i++) {
    $sql = 'SAVEPOINT ' . implode(array_slice($random->shuffleArray([...$pieces, ...$pieces]), 0, $i % 9));
    str_contains(outcome(fn () => $pdo->exec($sql)), 'A savepoint needs') || show('not refused', $sql);
}

$late = new class ($pdo) {
    public ?object $self = null;

    public function __construct(private readonly PDO $pdo)
    {
    }

    public function __destruct()
    {
        show('in the last destructor', first_value($this->pdo, 'SELECT SUM(owner) FROM items') + 0);
    }
};
$late->self = $late;

started(function () use ($pdo): void {
    $statement = $pdo->prepare(pick(slow_query(1, 2), slow_query(1, 2), 'SELECT 1'));
    $statement->execute();
    delay(FOR_EVER);
});
async(fn () => exit(0))->await();
