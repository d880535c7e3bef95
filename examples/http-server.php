<?php

/*
 * An amphp/http-server that hashes passwords and queries SQLite on workers, so that its other requests stay fast.
 * AUTOLOAD names the autoloader of a project that has amphp/http-server.
 *
 *     AUTOLOAD=vendor/autoload.php tools/run examples/http-server.php [PORT [DATABASE]]
 *     curl -d 'name=ada&password=secret' localhost:8080/register
 *     curl -d 'name=ada&password=secret' localhost:8080/login
 *     curl localhost:8080/ping
 *     curl localhost:8080/metrics
 */

declare(strict_types=1);

use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Request;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Http\Server\Response;
use Amp\Http\Server\SocketHttpServer;
use Amp\TimeoutCancellation;
use Psr\Log\NullLogger;

require_once getenv('AUTOLOAD') ?: exit("Set AUTOLOAD to the autoloader of a project that has amphp/http-server\n");
require __DIR__ . '/lib/accounts.php';

$database = $argv[2] ?? 'accounts.sqlite';
$handler = static function (Request $request) use ($database): Response {
    $path = $request->getUri()->getPath();
    if ($path === '/metrics') {
        return new Response(200, ['content-type' => 'text/plain; version=0.0.4; charset=utf-8'], Voltaic\metrics());
    }
    if ($path !== '/register' && $path !== '/login') {
        return $path === '/ping' ? new Response(200, [], "pong\n") : new Response(404, [], "Not found\n");
    }
    parse_str($request->getBody()->buffer(), $form);
    ['name' => $name, 'password' => $password] = $form + ['name' => null, 'password' => null];
    if (!is_string($name) || !is_string($password)) {
        return new Response(400, [], "Send a name and a password\n");
    }
    $timeout = new TimeoutCancellation(10);
    if ($path === '/register') {
        return Accounts\register($database, $name, $password, $timeout)
            ? new Response(201, [], "Registered\n")
            : new Response(409, [], "That name is taken\n");
    }

    return Accounts\verify($database, $name, $password, $timeout)
        ? new Response(200, [], "Welcome\n")
        : new Response(401, [], "Wrong name or password\n");
};

$server = SocketHttpServer::createForDirectAccess(new NullLogger(), enableCompression: false);
$server->expose('127.0.0.1:' . ($argv[1] ?? 8080));
$server->start(new ClosureRequestHandler($handler), new DefaultErrorHandler());
echo 'Listening on http://', $server->getServers()[0]->getAddress(), "\n";
Amp\trapSignal([SIGINT, SIGTERM]);
$server->stop();
