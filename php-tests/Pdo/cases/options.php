<?php

// drivers: sqlite
// The constructor, attributes and the driver's own methods.

use function Amp\delay;

require __DIR__ . '/../helpers.php';

ini_set('zend.exception_ignore_args', '0');
foreach (
    [
        [PDO::ATTR_PERSISTENT => true],
        [PDO::ATTR_POOL_MAX => 0],
        [PDO::ATTR_POOL_MAX => 'many'],
        [PDO::ATTR_POOL_MIN => 2],
        [PDO::ATTR_POOL_INIT_SQL => ['']],
        [PDO::ATTR_POOL_INIT_SQL => 42],
        [PDO::ATTR_POOL_INIT_SQL => 'BEGIN', PDO::ATTR_POOL_MIN => 1],
        [PDO::ATTR_POOL_INIT_SQL => 'SELECT missing()', PDO::ATTR_POOL_MIN => 1],
        [PDO::ATTR_TIMEOUT => []],
    ] as $options
) {
    show('refused', outcome(fn () => pooled(1, $options)));
}
foreach (['sqlite::memory:', 'sqlite:', 'odbc:x'] as $dsn) {
    show($dsn, outcome(fn () => new PDO($dsn, options: [PDO::ATTR_POOL_ENABLED => true])));
}
show('not pooled', database()->getPool(), database([PDO::ATTR_POOL_ENABLED => false])->getPool());
show('shared', pooled(2)->getPool() === pooled(2)->getPool(), pooled(2)->getPool() === pooled(3)->getPool());

$pdo = pooled(3, [PDO::ATTR_POOL_MIN => 2, PDO::ATTR_POOL_INIT_SQL => ['PRAGMA foreign_keys = ON']]);
show('min', count($pdo->getPool()), $pdo->getAttribute(PDO::ATTR_POOL_MIN), $pdo->getAttribute(PDO::ATTR_DRIVER_NAME));
show('fixed', outcome(fn () => $pdo->setAttribute(PDO::ATTR_POOL_MAX, 9)), outcome(fn () => $pdo->__construct('x:')));
@$pdo->sqliteCreateFunction('twice', fn (int $n) => 2 * $n);
together('every connection', function (int $i) use ($pdo): int {
    $statement = @$pdo->query("SELECT twice($i) / 2 * foreign_keys FROM pragma_foreign_keys");
    delay(0);
    return $statement->fetchColumn();
});

$deterministic = constant(PHP_VERSION_ID >= 80400 ? 'Pdo\Sqlite::DETERMINISTIC' : 'PDO::SQLITE_DETERMINISTIC');
$definitions = ['one' => fn () => 'one', 'two' => fn () => 'two'];
foreach (['one', 'two', 'one', 'two'] as $name) {
    @$pdo->sqliteCreateFunction('latest', $definitions[$name], 0, $name === 'one' ? 0 : $deterministic);
    show("redefined as $name", each_of(3, function () use ($pdo): string {
        $statement = @$pdo->query('SELECT latest()');
        delay(0);
        return $statement->fetchColumn();
    }));
}

$subclass = new class (getenv('SERVER_DSN'), null, null, [PDO::ATTR_POOL_ENABLED => true]) extends PDO {
    public ?PDOStatement $kept = null;
};
$statementClass = new class () extends PDOStatement {
};
$subclass->setAttribute(PDO::ATTR_STATEMENT_CLASS, [$statementClass::class]);
$subclass->kept = $subclass->prepare("SELECT {$subclass->quote("it's")}");
show('subclasses', $subclass->kept instanceof $statementClass, $subclass->kept->execute());
show('quoted', $subclass->kept->fetchColumn());
$subclass = null;

if (PHP_VERSION_ID >= 80400) {
    $modern = PDO::connect(getenv('SERVER_DSN'), options: [Pdo\Sqlite::ATTR_POOL_ENABLED => true]);
    $modern->createFunction('seven', fn () => 7);
    $modern instanceof Pdo\Sqlite && $modern->getPool() || throw new Exception('PDO::connect() made no pool');
    alone(fn () => first_value($modern, 'SELECT seven()')) === 7 || throw new Exception('The function is missing');
}

$first = WeakReference::create(pooled(100)->getPool());
array_map(fn (int $max) => !pooled($max), range(101, 130));
show('unused pools are closed in the end', $first->get());
