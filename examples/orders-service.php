<?php

/*
 * A service that keeps running while its database is down. It answers each line that a client sends, and stores the
 * line as an order. After three failures in a row the breaker opens, and clients are turned away at once. One request
 * a second then tries the database, until it is back.
 *
 *     tools/run examples/orders-service.php 'pgsql:host=127.0.0.1;dbname=shop;user=shop' [PORT]
 *     echo 'two apples' | nc localhost 8080
 */

declare(strict_types=1);

use Async\ServiceUnavailableException;
use Async\TimeoutException;
use Voltaic\ConsecutiveFailures;

use function Amp\async;
use function Voltaic\yielding;

$pdo = new PDO($argv[1] ?? exit("Pass the DSN of a MySQL or PostgreSQL database\n"), options: [
    PDO::ATTR_POOL_ENABLED => true,
    PDO::ATTR_POOL_MAX => 10,
    PDO::ATTR_POOL_HEALTHCHECK_INTERVAL => 30_000,
]);
$pdo->getPool()->setCircuitBreakerStrategy(new ConsecutiveFailures(threshold: 3, cooldown: 1));
$pdo->exec('CREATE TABLE IF NOT EXISTS orders (id SERIAL PRIMARY KEY, description TEXT)');

$store = static function (string $description) use ($pdo): string {
    try {
        $pdo->prepare('INSERT INTO orders (description) VALUES (?)')->execute([$description]);

        return "Stored as order {$pdo->lastInsertId()}";
    } catch (ServiceUnavailableException | TimeoutException) {
        return 'Not stored: try again later';
    } catch (PDOException) {
        return 'Perhaps not stored: the database failed';
    }
};

$listener = stream_socket_server('tcp://127.0.0.1:' . ($argv[2] ?? 8080));
echo 'Listening on ', stream_socket_get_name($listener, false), "\n";
yielding(static function () use ($listener, $store): void {
    while ($client = stream_socket_accept($listener, -1)) {
        async(static function () use ($client, $store): void {
            while (($line = fgets($client, 1024)) !== false) {
                @fwrite($client, $store(trim($line)) . "\n");
            }
        });
    }
});
