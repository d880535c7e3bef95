<?php

// amphp/http-server answering "Hello" on loopback, for wrk.
// Usage: AUTOLOAD=vendor/autoload.php php http-hello.php PORT SECONDS

declare(strict_types=1);

use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Driver\DefaultHttpDriverFactory;
use Amp\Http\Server\Driver\SocketClientFactory;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Http\Server\Response;
use Amp\Http\Server\SocketHttpServer;
use Amp\Socket\BindContext;
use Amp\Socket\ResourceServerSocketFactory;
use Psr\Log\NullLogger;

require getenv('AUTOLOAD');

$log = new NullLogger();
$server = new SocketHttpServer(
    $log,
    new ResourceServerSocketFactory(),
    new SocketClientFactory($log),
    httpDriverFactory: new DefaultHttpDriverFactory($log),
);
$server->expose("127.0.0.1:$argv[1]", (new BindContext())->withTcpNoDelay()->withBacklog(4096));
$server->start(
    new ClosureRequestHandler(static fn () => new Response(200, ['content-type' => 'text/plain'], 'Hello')),
    new DefaultErrorHandler(),
);
Amp\delay((float) $argv[2]);
$server->stop();
