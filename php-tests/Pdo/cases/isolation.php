<?php

// drivers: mysql pgsql sqlite
// With one connection, each borrower would see what the last has left.

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../helpers.php';

create_items();
$pdo = pooled(1);
$changes = pick(
    [
        ['SET @mine = 1', 'SELECT @mine IS NOT NULL'],
        ['SELECT 1 INTO @mine', 'SELECT @mine IS NOT NULL'],
        ["SELECT '\\'' ; /*!40101 SET lock_wait_timeout = 7 */", 'SELECT @@lock_wait_timeout = 7'],
        ["SELECT GET_LOCK('mine', 0)", "SELECT IS_USED_LOCK('mine') <=> CONNECTION_ID()"],
        ['USE mysql', "SELECT DATABASE() = 'mysql'"],
    ],
    [
        ["/* /* nested */ SELECT */ SET work_mem = '7MB'", "SELECT current_setting('work_mem') = '7MB'"],
        ["SELECT set_config('work_mem', '7MB', false)", "SELECT current_setting('work_mem') = '7MB'"],
        ['SELECT "pg_advisory_lock" (1)', "SELECT COUNT(*) FROM pg_locks WHERE objid = 1 AND pid = pg_backend_pid()"],
        ['SELECT 1 AS n INTO TEMP mine', "SELECT to_regclass('mine') IS NOT NULL"],
        ["SELECT \$a\$ ' \$a\$, '\\'; LISTEN mine", 'SELECT COUNT(*) FROM pg_listening_channels()'],
    ],
    [
        ['PRAGMA foreign_keys = ON', 'SELECT * FROM pragma_foreign_keys'],
        ['CREATE TABLE temp.mine (n INT)', 'SELECT COUNT(*) FROM sqlite_temp_master'],
        ["SELECT '\\'; ATTACH '' AS mine", "SELECT COUNT(*) FROM pragma_database_list WHERE name = 'mine'"],
    ],
);
$changes[] = ['CREATE TEMPORARY TABLE mine (n INT)', 'SELECT COUNT(*) + 1 FROM mine'];
foreach ($changes as [$change, $question]) {
    $isSeen = fn () => failure(fn () => (int) first_value($pdo, $question)) === 1;
    $own = alone(function () use ($pdo, $change, $isSeen, &$other): bool {
        pick(mysql: true) ? $pdo->query($change) : $pdo->exec($change);
        $other = async($isSeen);
        delay(0.002);
        return $isSeen();
    });
    if ($own !== true || $other->await()) {
        show("wrong after $change", $own, $other->await());
    }
}
show('checked', count($changes) > 3);

alone(fn () => $pdo->exec('INSERT INTO items (owner) VALUES (1)'));
show("another's id", alone(fn () => first_value($pdo, 'SELECT 1') && failure(fn () => $pdo->lastInsertId()) === '1'));
$askId = fn () => first_value($pdo, pick('SELECT LAST_INSERT_ID()', 'SELECT lastval()', 'SELECT last_insert_rowid()'));
show('its own id in SQL', alone(fn () => $pdo->exec('INSERT INTO items (owner) VALUES (2)') ? $askId() : null));
show("another's id in SQL", alone($askId));
show('after a query', alone(fn () => first_value($pdo, 'SELECT 1') && failure($askId) === 2));

$quiet = pooled(1, [PDO::ATTR_ERRMODE => PDO::ERRMODE_SILENT]);
show('errors', alone(function () use ($quiet): array {
    $quiet->query('SELECT * FROM missing');
    $other = alone(fn () => [$quiet->errorCode(), $quiet->exec('DELETE FROM items'), $quiet->errorInfo()]);
    return [str_contains($quiet->errorInfo()[2], 'missing'), $quiet->errorCode() !== '00000', $other];
}));

$changed = pooled(1);
$changed->setAttribute(PDO::ATTR_CASE, PDO::CASE_UPPER);
$changed->setAttribute(PDO::ATTR_STRINGIFY_FETCHES, true);
$row = fn (PDO $pdo) => alone(fn () => $pdo->query('SELECT 1 AS n')->fetch(PDO::FETCH_ASSOC));
show('attributes', $changed->getPool() === $pdo->getPool(), $row($changed), $row($pdo), $row($changed));
