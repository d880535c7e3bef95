<?php

declare(strict_types=1);

namespace Voltaic\Http;

use Amp\Http\Server\Driver\Client;
use Amp\Http\Server\Driver\DefaultHttpDriverFactory;
use Amp\Http\Server\Driver\HttpDriver;
use Amp\Http\Server\Driver\HttpDriverFactory;
use Amp\Http\Server\ErrorHandler;
use Amp\Http\Server\RequestHandler;
use League\Uri\Http;
use Psr\Log\LoggerInterface;
use Voltaic\Http\Internal\Http1Driver;
use Voltaic\Http\Internal\Settings;
use Voltaic\Internal\HttpConnection;

/** Serves HTTP/1.x in C, and leaves HTTP/2 to amphp/http-server. The parameters are DefaultHttpDriverFactory's. */
final class DriverFactory implements HttpDriverFactory
{
    private readonly Settings $settings;

    public function __construct(
        LoggerInterface $logger,
        int $streamTimeout = HttpDriver::DEFAULT_STREAM_TIMEOUT,
        int $connectionTimeout = HttpDriver::DEFAULT_CONNECTION_TIMEOUT,
        int $headerSizeLimit = HttpDriver::DEFAULT_HEADER_SIZE_LIMIT,
        int $bodySizeLimit = HttpDriver::DEFAULT_BODY_SIZE_LIMIT,
        bool $http2Enabled = true,
        bool $allowHttp2Upgrade = false,
        bool $pushEnabled = true,
    ) {
        if (!\class_exists(HttpConnection::class, false)) {
            throw new \Error(
                self::class . ' needs the voltaic extension, enabled and built with llhttp: install the package '
                . 'libllhttp-dev (node-llhttp on Debian 12), then build and install the extension again',
            );
        }
        if (!\is_callable([Http::class, 'new'])) { // @phpstan-ignore booleanNot.alwaysFalse
            throw new \Error(self::class . ' needs league/uri 7 or later: run composer require league/uri:^7');
        }
        if ($streamTimeout < 1 || $headerSizeLimit < 1 || $bodySizeLimit < 0) {
            throw new \ValueError('$streamTimeout and $headerSizeLimit must be >= 1, and $bodySizeLimit >= 0');
        }

        $this->settings = new Settings(
            $logger,
            $streamTimeout,
            $headerSizeLimit,
            $bodySizeLimit,
            $http2Enabled && $allowHttp2Upgrade,
            new DefaultHttpDriverFactory(
                $logger,
                $streamTimeout,
                $connectionTimeout,
                $headerSizeLimit,
                $bodySizeLimit,
                $http2Enabled,
                $allowHttp2Upgrade,
                $pushEnabled,
            ),
        );
    }

    public function createHttpDriver(
        RequestHandler $requestHandler,
        ErrorHandler $errorHandler,
        Client $client,
    ): HttpDriver {
        $tls = $client->getTlsInfo();
        return $tls?->getApplicationLayerProtocol() === 'h2'
            ? $this->settings->http2Drivers->createHttpDriver($requestHandler, $errorHandler, $client)
            : new Http1Driver($requestHandler, $errorHandler, $this->settings, $tls ? 'https' : 'http');
    }

    public function getApplicationLayerProtocols(): array
    {
        return $this->settings->http2Drivers->getApplicationLayerProtocols();
    }
}
