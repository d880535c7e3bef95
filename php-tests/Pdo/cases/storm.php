<?php

// drivers: mysql pgsql sqlite
// Seeded transfers meet cancellations, killed connections and forgotten commits. Every one is accounted for.

use Amp\DeferredCancellation;
use Revolt\EventLoop;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

const ACCOUNTS = 8;

$admin = database();
$admin->exec('DROP TABLE IF EXISTS accounts');
$admin->exec('DROP TABLE IF EXISTS transfers');
$admin->exec('CREATE TABLE accounts (id INT PRIMARY KEY, balance INT)');
$admin->exec('CREATE TABLE transfers (id INT PRIMARY KEY, payer INT, payee INT, amount INT)');
for ($id = 0; $id < ACCOUNTS; $id++) {
    $admin->exec("INSERT INTO accounts VALUES ($id, 0)");
}

$init = pick('SET @ready = 1', "SET deadlock_timeout = '20ms'", 'PRAGMA synchronous = OFF');
$pdo = pooled(4, [PDO::ATTR_POOL_INIT_SQL => $init, PDO::ATTR_POOL_TIMEOUT => 0, PDO::ATTR_POOL_STMT_CACHE_SIZE => 2]);
$leaks = 0;
$inDoubt = [];

$transfer = function (int $id, Random\Randomizer $random) use ($pdo, $admin, &$leaks, &$inDoubt): void {
    [$payer, $payee] = $random->shuffleArray(range(0, ACCOUNTS - 1));
    $amount = $random->getInt(1, 100);
    $chance = fn (int $percent) => $random->getInt(1, 100) <= $percent;
    $leaks += (int) $pdo->inTransaction();
    $leaks += (int) first_value($pdo, pick(
        'SELECT @@lock_wait_timeout = 77',
        "SELECT current_setting('lock_timeout') = '77s'",
        'SELECT COUNT(*) FROM sqlite_temp_master',
    ));
    if ($chance(10)) {
        $pdo->exec(pick('SET lock_wait_timeout = 77', "SET lock_timeout = '77s'", 'CREATE TEMP TABLE mine (n INT)'));
    }
    $usesSql = $chance(30);
    $usesSql ? $pdo->exec('BEGIN') : $pdo->beginTransaction();
    $steps = [
        fn () => $pdo->exec("UPDATE accounts SET balance = balance - $amount WHERE id = $payer"),
        fn () => $pdo->prepare('UPDATE accounts SET balance = balance + ? WHERE id = ?')->execute([$amount, $payee]),
        fn () => $pdo->query("INSERT INTO transfers VALUES ($id, $payer, $payee, $amount)"),
    ];
    $isCareless = $chance(50);
    foreach ($steps as $step) {
        if ($chance(3) && pick(true, true, false)) {
            $session = session_id_of($pdo);
            // A cancellation during one of its queries would close $admin.
            Voltaic\blocking(fn () => kill_session($admin, $session));
        }
        $chance(20) && delay(0.001);
        try {
            $step();
        } catch (PDOException $exception) {
            // Whatever it goes on to write must not be committed by itself.
            if (!$isCareless || $exception->getCode() === '25P02' || pick(sqlite: true)) {
                throw $exception;
            }
            $failure = $exception;
        }
    }
    isset($failure) && throw $failure;
    if ($chance(5)) {
        return;
    }
    $inDoubt[$id] = true;
    $usesSql ? $pdo->exec('COMMIT') : $pdo->commit();
};

$seed = (int) (getenv('STORM_SEED') ?: 1);
$outcomes = array_merge(...each_of(20, function (int $worker) use ($seed, $transfer): array {
    $outcomes = [];
    for ($id = 15 * $worker; $id < 15 * ($worker + 1); $id++) {
        $random = new Random\Randomizer(new Random\Engine\Mt19937(1000 * $seed + $id));
        $source = new DeferredCancellation();
        if ($random->getInt(1, 100) <= 20) {
            EventLoop::delay($random->getInt(0, 30) / 1000, fn () => $source->cancel());
        }
        $future = Voltaic\yielding(fn () => async($transfer, $id, $random), $source->getCancellation());
        $outcomes[] = failure($future->await(...));
    }
    return $outcomes;
}));

wait_until(fn () => !$pdo->getPool()->activeCount());
$admin->beginTransaction();
$admin->exec('UPDATE accounts SET balance = balance'); // Waits for the commits that were cut short.
$balances = $admin->query('SELECT id, balance FROM accounts ORDER BY id')->fetchAll(PDO::FETCH_KEY_PAIR);
$stored = [];
foreach ($admin->query('SELECT * FROM transfers') as $row) {
    $stored[$row['id']] = true;
    $balances[$row['payer']] += $row['amount'];
    $balances[$row['payee']] -= $row['amount'];
}
$succeeded = array_filter($outcomes, 'is_null');
$failures = array_unique(array_filter($outcomes));
sort($failures);
show('balances that the transfers do not explain', array_filter($balances));
show('reported as done, but lost', array_diff_key($succeeded, $stored));
show('stored without a commit', array_diff_key($stored, $inDoubt));
show("signs of another borrower", $leaks);
show('most succeeded', count($succeeded) > 100);
show('failures', $failures);
