<?php

// The programs of bench/apps, each in a process of its own: microseconds of the server's CPU for each operation.
// With --driver, amphp/http-server runs on Voltaic's HTTP driver. For steady figures, keep everything on one
// processor: chrt -b 0 taskset -c 0 make bench BENCH_ARGS=http

declare(strict_types=1);

use Composer\InstalledVersions;

use function Voltaic\Bench\chosen;

// All but the line protocol need libraries that the tests do not install.
putenv('AUTOLOAD=' . (getenv('VOLTAIC_HTTP_AUTOLOAD') ?: getenv('AUTOLOAD')));
require __DIR__ . '/../lib/workloads.php';

$withDriver = ($argv[1] ?? null) === '--driver';
array_splice($_SERVER['argv'], 1, (int) $withDriver);

// The script and its argument, then the class and the command that it needs.
$server = Amp\Http\Server\SocketHttpServer::class;
$programs = [
    'hello' => ['http.php hello', $server],
    'json' => ['http.php json', $server],
    'gzip' => ['http.php gzip', $server],
    'post' => ['http.php post', $server],
    'connect' => ['http.php connect', $server],
    'http2' => ['http.php h2', $server, 'h2load'],
    'websocket' => ['websocket.php', Amp\Websocket\Server\Websocket::class],
    'line' => ['line.php', Amp\Socket\ResourceSocket::class],
    'redis_50' => ['redis.php 50', Amp\Redis\RedisClient::class, 'redis-server'],
    'redis_1' => ['redis.php 1', Amp\Redis\RedisClient::class, 'redis-server'],
    'bare' => ['bare.php hello', Revolt\EventLoop::class],
];

if (!$withDriver) {
    echo '# Host: shop.example.com, league/uri ', InstalledVersions::getPrettyVersion('league/uri'), "\n";
}
foreach (chosen($programs) as $name => $program) {
    [$script, $class, $command] = $program + [2 => 'sh'];
    if ($withDriver && $class !== $server) {
        continue;
    }
    if (!class_exists($class)) {
        echo "# skipped: set VOLTAIC_HTTP_AUTOLOAD to the vendor/autoload.php of a project that has $class\n";
        continue;
    }
    if (!shell_exec("command -v $command")) {
        echo "# skipped $name: $command is not installed\n";
        continue;
    }

    $port = parse_url('//' . stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false), PHP_URL_PORT);
    $php = getenv('BENCH_PHP') ?: escapeshellarg(PHP_BINARY);
    $driver = $withDriver ? 'voltaic' : 'library';
    $directory = escapeshellarg(__DIR__ . '/../apps');
    $report = exec("env PORT=$port DRIVER=$driver $php $directory/$script", $lines, $status);
    if ($status !== 0 || !preg_match('/median_us=([\d.]+)/', $report, $match)) {
        throw new RuntimeException("$name failed: $report");
    }
    echo "$name $match[1] us\n";
}
