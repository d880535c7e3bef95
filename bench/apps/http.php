<?php

// amphp/http-server. Usage: AUTOLOAD=vendor/autoload.php php http.php hello|json|gzip|post|connect|h2
// json and gzip: 12 browser headers, a new path each time, 2 KB back. They and post use the default middleware.
// DRIVER=voltaic chooses Voltaic's HTTP driver.

declare(strict_types=1);

use Amp\Http\Server\{DefaultErrorHandler, Request, Response, SocketHttpServer};
use Amp\Http\Server\Driver\SocketClientFactory;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Socket\{BindContext, ResourceServerSocketFactory};

use function Voltaic\Bench\driverFactoryClass;

require __DIR__ . '/../lib/drivers.php';
require __DIR__ . '/http-scenarios.php';

$scenario = $argv[1] ?? 'hello';

run($scenario, static fn () => httpRound($scenario), static function () use ($scenario) {
    $log = new Psr\Log\NullLogger();
    $json = ['content-type' => 'application/json'];
    $handler = match ($scenario) {
        'json', 'gzip' => static fn (Request $request) => new Response(200, $json, document(
            $request->getUri()->getPath(),
            $request->getQueryParameter('page'),
            $request->getCookie('session')?->getValue(),
        )),
        'post' => static fn (Request $request) => new Response(200, $json, json_encode([
            'path' => $request->getUri()->getPath(),
            'n' => json_decode($request->getBody()->buffer())->n,
        ])),
        default => static fn () => new Response(200, ['content-type' => 'text/plain'], 'Hello'),
    };
    $drivers = new (driverFactoryClass())($log, allowHttp2Upgrade: $scenario === 'h2');
    $server = in_array($scenario, ['json', 'gzip', 'post'])
        ? SocketHttpServer::createForDirectAccess($log, httpDriverFactory: $drivers)
        : new SocketHttpServer(
            $log,
            new ResourceServerSocketFactory(),
            new SocketClientFactory($log),
            httpDriverFactory: $drivers,
        );
    $server->expose(address(), (new BindContext())->withTcpNoDelay()->withBacklog(4096));
    $server->start(new ClosureRequestHandler($handler), new DefaultErrorHandler());
    return $server;
});
