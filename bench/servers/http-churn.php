<?php

// amphp/http-server with closed connections, timeouts and failures mixed in, for soak.php. /heap tells the PHP heap.
// Usage: AUTOLOAD=vendor/autoload.php php http-churn.php PORT SECONDS

declare(strict_types=1);

use Amp\ByteStream\ReadableIterableStream;
use Amp\CancelledException;
use Amp\Http\Server\Request;
use Amp\Http\Server\Response;
use Amp\TimeoutCancellation;

use function Voltaic\Bench\serve;

require __DIR__ . '/../lib/serve.php';

$work = static function (float $seconds, float $timeout): Response {
    try {
        Amp\async(Amp\delay(...), $seconds)->await(new TimeoutCancellation($timeout));

        return new Response(200, [], 'Done');
    } catch (CancelledException) {
        return new Response(504);
    }
};
$respond = static fn (Request $request): Response => match ($request->getUri()->getPath()) {
    '/heap' => new Response(200, [], (string) memory_get_usage()),
    '/upload' => new Response(200, [], $request->getBody()->buffer()),
    default => match (mt_rand(0, 19)) {
        0, 1, 2, 3 => new Response(200, ['connection' => 'close'], 'Goodbye'),
        4, 5 => $work(seconds: 0.5, timeout: 0.01),
        6, 7 => $work(seconds: 0.01, timeout: 30),
        8 => throw new RuntimeException('A handler failed'),
        9 => new Response(200, [], new ReadableIterableStream(['Hel', 'lo'])),
        default => new Response(200, [], 'Hello'),
    },
};

serve($respond, idleTimeout: 2);
