<?php

// amphp/redis as a client: coroutines share one connection and GET. It starts its own redis-server on PORT.
// Usage: AUTOLOAD=vendor/autoload.php php redis.php [COROUTINES]

declare(strict_types=1);

require __DIR__ . '/harness.php';

fclose(stream_socket_server(address()) ?: throw new RuntimeException('The port is taken'));
$port = explode(':', address())[1];
$command = ['timeout', '120', 'redis-server', '--bind', '127.0.0.1', '--port', $port, '--save', ''];
$server = proc_open($command, [1 => ['file', '/dev/null', 'w']], $pipes);
try {
    fclose(dial());
    require getenv('AUTOLOAD');
    $coroutines = (int) ($argv[1] ?? 50);
    $redis = Amp\Redis\createRedisClient('redis://' . address());
    $value = static fn (int $i) => str_pad("value $i", 100, '.');
    foreach (range(1, $coroutines) as $i) {
        $redis->set("key$i", $value($i));
    }
    measure('redis', getmypid(), static function (int $operations) use ($redis, $coroutines, $value): int {
        $each = intdiv($operations, $coroutines);
        $get = static function (int $i) use ($redis, $each, $value): void {
            for ($expected = $value($i); $each > 0; $each--) {
                check($redis->get("key$i") === $expected, 'value');
            }
        };
        Amp\Future\await(array_map(static fn (int $i) => Amp\async($get, $i), range(1, $coroutines)));
        return $each * $coroutines;
    });
} finally {
    proc_terminate($server);
    proc_close($server);
}
