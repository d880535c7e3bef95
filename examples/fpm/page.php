<?php

// A page for php-fpm that runs a query, an HTTP call and a Redis call at once, so it takes as long as the slowest.
// It needs PDO, curl and phpredis. Set DATABASE_DSN, STATUS_URL and REDIS_PORT in the pool's env[] settings.

declare(strict_types=1);

use Amp\CancelledException;
use Amp\TimeoutCancellation;

use function Amp\async;
use function Amp\Future\await;
use function Voltaic\yielding;

function databaseTime(): string
{
    $pdo = new PDO(getenv('DATABASE_DSN') ?: 'mysql:host=127.0.0.1;user=root', options: [PDO::ATTR_PERSISTENT => true]);

    return $pdo->query('SELECT CURRENT_TIMESTAMP')->fetchColumn();
}

function serviceStatus(): string
{
    $curl = curl_init(getenv('STATUS_URL') ?: 'http://127.0.0.1:8080/status');
    curl_setopt($curl, CURLOPT_RETURNTRANSFER, true);

    return curl_exec($curl) ?: throw new RuntimeException(curl_error($curl));
}

function visits(): int
{
    $redis = new Redis();
    $redis->pconnect('127.0.0.1', (int) (getenv('REDIS_PORT') ?: 6379));

    return $redis->incr('visits');
}

header('Content-Type: application/json');

try {
    $page = yielding(fn () => await([
        'time' => async(databaseTime(...)),
        'status' => async(serviceStatus(...)),
        'visits' => async(visits(...)),
    ]), new TimeoutCancellation(10));
} catch (CancelledException) {
    http_response_code(504);
    $page = ['error' => 'A backend did not answer in time'];
}

echo json_encode($page), "\n";
