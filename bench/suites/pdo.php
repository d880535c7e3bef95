<?php

// A pooled PDO against plain connections that yield, on a private MariaDB; and its statement cache, on PostgreSQL too.

declare(strict_types=1);

namespace Voltaic\Bench;

use Closure;
use PDO;
use RuntimeException;
use Voltaic\Tests\Support\Server;

use function Amp\async;
use function Voltaic\yielding;

require __DIR__ . '/../lib/workloads.php';

const CONNECTIONS = 32;

/**
 * The least time for a query in three rounds.
 *
 * @param list<PDO> $handles one for each coroutine
 */
function timeQueries(array $handles, string $sql, int $each, Closure $clock): float
{
    $run = static function (PDO $pdo) use ($sql, $each): int {
        for ($i = $sum = 0; $i < $each; ++$i) {
            $sum += $pdo->query($sql)->fetchColumn();
        }

        return $sum;
    };
    for ($round = 0, $best = INF; $round < 3; ++$round) {
        $start = $clock();
        $sum = yielding(static fn () => sumOf(array_map(static fn (PDO $pdo) => async($run, $pdo), $handles)));
        $sum === $each * count($handles) or throw new RuntimeException("$sql gave wrong answers");
        $best = min($best, ($clock() - $start) / $sum);
    }

    return $best;
}

if (!extension_loaded('pdo_mysql') || !Server::isInstalled(Server::MYSQL)) {
    exit("# skipped: it needs pdo_mysql and MariaDB\n");
}
$dsn = Server::shared(Server::MYSQL)->dsn();
$pooled = new PDO($dsn, options: [PDO::ATTR_POOL_ENABLED => true, PDO::ATTR_POOL_MAX => CONNECTIONS]);
$plain = array_map(static fn () => new PDO($dsn), range(1, CONNECTIONS));
$cpu = static fn (array $handles) => timeQueries($handles, 'SELECT 1', 1000, cpuNanoseconds(...));
$slow = static fn (array $handles, int $each) => timeQueries(
    $handles,
    'SELECT 1 + SLEEP(0.001)',
    $each,
    static fn () => hrtime(true),
);
$prepared = static fn (string $kind, int $cacheSize) => $cpu(array_fill(0, CONNECTIONS, new PDO(
    Server::shared($kind)->dsn(),
    options: [
        PDO::ATTR_POOL_ENABLED => true,
        PDO::ATTR_POOL_MAX => CONNECTIONS,
        PDO::ATTR_POOL_STMT_CACHE_SIZE => $cacheSize,
        PDO::ATTR_EMULATE_PREPARES => false,
    ],
)));

$measurements = [
    'select_cpu_plain' => static fn () => $cpu($plain),
    'select_cpu_pooled' => static fn () => $cpu(array_fill(0, CONNECTIONS, $pooled)),
    'slow_query_plain' => static fn () => $slow($plain, 500),
    'slow_query_1000_pooled' => static fn () => $slow(array_fill(0, 1000, $pooled), 16),
];
foreach ([Server::MYSQL, Server::POSTGRES] as $kind) {
    if (extension_loaded("pdo_$kind") && Server::isInstalled($kind)) {
        $measurements["prepared_cpu_$kind"] = static fn () => $prepared($kind, 0);
        $measurements["cached_cpu_$kind"] = static fn () => $prepared($kind, 16);
    }
}

foreach (chosen($measurements) as $name => $measure) {
    printf("%s %.1f\n", $name, $measure());
}
