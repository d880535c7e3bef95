<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Amp\ByteStream;
use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Driver\HttpDriverFactory;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Http\Server\SocketHttpServer;
use Amp\Socket;
use Amp\TimeoutCancellation;
use Psr\Log\AbstractLogger;
use Psr\Log\LoggerInterface;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\TestCase;

/** For tests that need amphp/http-server, which is not among the development dependencies. */
abstract class ServerTestCase extends TestCase
{
    public static function setUpBeforeClass(): void
    {
        $loader = require getenv('VOLTAIC_HTTP_AUTOLOAD')
            ?: self::markTestSkipped('Set VOLTAIC_HTTP_AUTOLOAD to an autoloader that has amphp/http-server');
        $loader->unregister();
        $loader->register(prepend: false);
    }

    /** Older releases of those libraries raise deprecations from PHP 8.4 on. */
    protected function setUp(): void
    {
        $this->iniSet('error_reporting', (string) (E_ALL & ~E_DEPRECATED & ~E_USER_DEPRECATED));
    }

    /** Notes the messages of the exceptions that are logged. */
    protected function logger(): LoggerInterface
    {
        return new class ($this->note(...)) extends AbstractLogger {
            public function __construct(private readonly \Closure $note)
            {
            }

            public function log($level, $message, array $context = []): void
            {
                isset($context['exception']) && ($this->note)($context['exception']->getMessage());
            }
        };
    }

    protected function listen(
        HttpDriverFactory $drivers,
        \Closure $handler,
        ?Socket\BindContext $context = null,
    ): SocketHttpServer {
        $logger = $this->logger();
        $server = SocketHttpServer::createForDirectAccess($logger, allowedMethods: null, httpDriverFactory: $drivers);
        $server->expose('127.0.0.1:0', $context);
        $server->start(new ClosureRequestHandler($handler), new DefaultErrorHandler());
        return $server;
    }

    protected static function dial(SocketHttpServer $server, string $bytes): Socket\Socket
    {
        $socket = Socket\connect($server->getServers()[0]->getAddress());
        $socket->write($bytes);
        return $socket;
    }

    protected static function readToEnd(Socket\Socket $socket): string
    {
        return ByteStream\buffer($socket, new TimeoutCancellation(Environment::seconds(10)));
    }

    /** Sends the bytes, closes that direction, and returns all that comes back. */
    protected static function exchange(SocketHttpServer $server, string $bytes): string
    {
        $socket = self::dial($server, $bytes);
        $socket->end();
        return self::readToEnd($socket);
    }
}
