<?php

/** What the programs in cases/ share. */

declare(strict_types=1);

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/../Yield/helpers.php';

function pooled(int $max = 1, array $options = []): PDO
{
    return database($options + [PDO::ATTR_POOL_ENABLED => true, PDO::ATTR_POOL_MAX => $max]);
}

/** The argument that is named after the driver under test. */
function pick(mixed $mysql = null, mixed $pgsql = null, mixed $sqlite = null): mixed
{
    return ${strstr(getenv('SERVER_DSN'), ':', true)};
}

/** The outcome() of a coroutine of its own, without the numbers of coroutines. */
function alone(Closure $call): mixed
{
    $outcome = outcome(fn () => async($call)->await());
    return is_string($outcome) ? preg_replace('/#\d+/', '#N', $outcome) : $outcome;
}

/** The result of the call, or the class of what it throws. */
function failure(Closure $call): mixed
{
    try {
        return $call();
    } catch (Throwable $thrown) {
        return $thrown::class;
    }
}

function first_value(PDO $pdo, string $sql): mixed
{
    return $pdo->query($sql)->fetchColumn();
}

function wait_until(Closure $condition): void
{
    while (!$condition()) {
        delay(0.001);
    }
}

function session_id_of(PDO $pdo): int
{
    return first_value($pdo, pick('SELECT CONNECTION_ID()', 'SELECT pg_backend_pid()'));
}

/** Returns once the server has closed that session. */
function kill_session(PDO $admin, int $id): void
{
    failure(fn () => $admin->exec(pick("KILL $id", "SELECT pg_terminate_backend($id)")));
    $sessions = pick('information_schema.processlist WHERE id', 'pg_stat_activity WHERE pid');
    wait_until(fn () => !first_value($admin, "SELECT COUNT(*) FROM $sessions = $id"));
}
