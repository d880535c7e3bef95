<?php

// amphp/websocket-server echoing 100-byte text messages. Usage: AUTOLOAD=vendor/autoload.php php websocket.php

declare(strict_types=1);

use Amp\Http\Server\{DefaultErrorHandler, Request, Response, SocketHttpServer};
use Amp\Websocket\Server\{Rfc6455Acceptor, Rfc6455ClientFactory, Websocket, WebsocketClientHandler};
use Amp\Websocket\WebsocketClient;

require __DIR__ . '/harness.php';

$text = static fn (int $n) => str_pad("message $n", 100, '.');

run('websocket', static fn () => inStep(
    static function () {
        fwrite($socket = dial(), "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            . 'Sec-WebSocket-Key: ' . base64_encode(random_bytes(16)) . "\r\nSec-WebSocket-Version: 13\r\n\r\n");
        httpBody($socket, 101);
        return $socket;
    },
    static fn ($socket, int $n) => fwrite($socket, "\x81\xe4mask" . ($text($n) ^ str_repeat('mask', 25))),
    static fn ($socket, int $n) => check(stream_get_contents($socket, 102) === "\x81\x64" . $text($n), 'echo'),
), static function () {
    $log = new Psr\Log\NullLogger();
    $echo = new class implements WebsocketClientHandler {
        public function handleClient(WebsocketClient $client, Request $request, Response $response): void
        {
            while ($message = $client->receive()) {
                $client->sendText($message->buffer());
            }
        }
    };
    $server = SocketHttpServer::createForDirectAccess($log);
    $server->expose(address(), (new Amp\Socket\BindContext())->withTcpNoDelay());
    $unlimited = new Rfc6455ClientFactory(rateLimit: new Amp\Websocket\ConstantRateLimit(PHP_INT_MAX, PHP_INT_MAX));
    $endpoint = new Websocket($server, $log, new Rfc6455Acceptor(), $echo, null, $unlimited);
    $server->start($endpoint, new DefaultErrorHandler());
    return $server;
});
