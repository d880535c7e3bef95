<?php

// Prints its address, then answers HTTP requests with the name of its driver.
// Given an autoloader that has amphp/http-server, it uses that; otherwise a bare socket.

declare(strict_types=1);

use Amp\Http\Server;

isset($argv[1]) && require $argv[1];
require __DIR__ . '/vendor/autoload.php';

$driver = Revolt\EventLoop::getDriver()::class;
if (isset($argv[1])) {
    $server = Server\SocketHttpServer::createForDirectAccess(new Psr\Log\NullLogger());
    $server->expose('127.0.0.1:0');
    $handler = new Server\RequestHandler\ClosureRequestHandler(fn () => new Server\Response(body: $driver));
    $server->start($handler, new Server\DefaultErrorHandler());
    echo $server->getServers()[0]->getAddress(), "\n";
    Revolt\EventLoop::run();
} else {
    $server = Amp\Socket\listen('127.0.0.1:0');
    echo $server->getAddress(), "\n";
    while ($client = $server->accept()) {
        Amp\async(function () use ($client, $driver): void {
            (new Amp\ByteStream\BufferedReader($client))->readUntil("\r\n\r\n");
            $client->write("HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n$driver");
            $client->end();
        });
    }
}
