<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Driver\SocketClientFactory;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Http\Server\SocketHttpServer;
use Amp\Socket\BindContext;
use Amp\Socket\ResourceServerSocketFactory;
use Closure;
use Psr\Log\NullLogger;

use function Amp\delay;

require __DIR__ . '/drivers.php';
require getenv('AUTOLOAD');

/** Runs amphp/http-server on loopback. The script's arguments are the port and the number of seconds. */
function serve(Closure $respond, int $idleTimeout): void
{
    [, $port, $seconds] = $_SERVER['argv'];
    $log = new NullLogger();
    $server = new SocketHttpServer(
        $log,
        new ResourceServerSocketFactory(),
        new SocketClientFactory($log),
        httpDriverFactory: new (driverFactoryClass())($log, $idleTimeout),
    );
    $server->expose("127.0.0.1:$port", (new BindContext())->withTcpNoDelay()->withBacklog(4096));
    $server->start(new ClosureRequestHandler($respond), new DefaultErrorHandler());
    delay((float) $seconds);
    $server->stop();
}
