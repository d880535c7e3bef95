<?php

// The client's CPU time for each operation of a blocking client, against private servers on loopback.
// The extension and Swoole run 64 coroutines with a connection each; plain PHP has one connection.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Future;
use Amp\Mysql;
use Closure;
use PDO;
use Redis;
use RuntimeException;
use Swoole\Coroutine;
use Voltaic\Tests\Support\Server;

use function Amp\async;
use function Voltaic\yielding;

require __DIR__ . '/../lib/workloads.php';

const OPERATIONS = 32_000;

/**
 * @param Closure(): (Closure(): bool) $connect Returns an operation, which says whether its answer was right.
 * @param Closure(list<Closure>): mixed $runAll
 */
function cpuPerOperation(Closure $connect, int $clients, Closure $runAll): float
{
    $running = $overlap = 0;
    $loops = [];
    while (count($loops) < $clients) {
        $operation = $connect();
        $loops[] = static function () use ($operation, $clients, &$running, &$overlap): void {
            $overlap = max($overlap, ++$running);
            for ($done = 0; $done < OPERATIONS / $clients; ++$done) {
                $operation() or throw new RuntimeException('Wrong answer');
            }
            --$running;
        };
    }
    for ($round = 0, $best = INF; $round < 3; ++$round) {
        $start = cpuNanoseconds();
        $runAll($loops);
        $best = min($best, (cpuNanoseconds() - $start) / OPERATIONS);
    }

    return $overlap === $clients ? $best : throw new RuntimeException("Only $overlap of $clients clients overlapped");
}

function measure(Closure $connect): float
{
    if (ini_get('voltaic.enabled')) {
        $runAll = static fn (array $loops) => Future\await(array_map(async(...), $loops));

        return yielding(static fn () => cpuPerOperation($connect, 64, $runAll));
    }
    if (!extension_loaded('swoole')) {
        return cpuPerOperation($connect, 1, static fn (array $loops) => $loops[0]());
    }
    // Its hooks replace the process functions too, with which the servers are run.
    Coroutine::set(['hook_flags' => SWOOLE_HOOK_ALL & ~SWOOLE_HOOK_PROC]);
    Coroutine\run(static function () use ($connect, &$time): void {
        $runAll = static fn (array $loops) => Coroutine::join(array_map(Coroutine::create(...), $loops));
        $time = cpuPerOperation($connect, 64, $runAll);
    });

    return $time;
}

$selectOne = static function (Server $server): Closure {
    // With emulation PostgreSQL too needs one round trip.
    $pdo = new PDO($server->dsn(), options: [PDO::ATTR_EMULATE_PREPARES => true]);

    return static fn () => (int) $pdo->query('SELECT 1')->fetchColumn() === 1;
};

$workloads = [
    'mysql' => [Server::MYSQL, extension_loaded('pdo_mysql'), $selectOne],
    'pgsql' => [Server::POSTGRES, extension_loaded('pdo_pgsql'), $selectOne],
    'redis' => [Server::REDIS, extension_loaded('redis'), static function (Server $server): Closure {
        $redis = new Redis();
        $redis->connect('127.0.0.1', $server->port);
        $redis->set('key', 'value');

        return static fn () => $redis->get('key') === 'value';
    }],
    'curl' => [Server::NGINX, extension_loaded('curl'), static function (Server $server): Closure {
        $curl = curl_init("http://127.0.0.1:$server->port/");
        curl_setopt_array($curl, [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => '']);

        return static fn () => curl_exec($curl) === 'hello';
    }],
    'amphp_mysql' => [
        Server::MYSQL,
        ini_get('voltaic.enabled') && class_exists(Mysql\MysqlConfig::class),
        static function (Server $server): Closure {
            $mysql = Mysql\connect(Mysql\MysqlConfig::fromString("host=127.0.0.1:$server->port user=root db=test"));

            return static fn () => (int) $mysql->query('SELECT 1')->fetchRow()['1'] === 1;
        },
    ],
];

foreach (chosen($workloads) as $name => [$kind, $isInstalled, $connect]) {
    if (!$isInstalled || !Server::isInstalled($kind)) {
        echo "# skipped $name: its client or its server is missing\n";
        continue;
    }
    $server = Server::shared($kind);
    printf("%s %.0f\n", $name, measure(static fn () => $connect($server)));
}
