<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\ByteStream\ReadableBuffer;
use Amp\ByteStream\ReadableStream;
use Amp\ByteStream\ReadableStreamChain;
use Amp\ByteStream\WritableStream;
use Amp\Future;
use Amp\Http\Server\Driver\Client;
use Amp\Http\Server\Driver\HttpDriver;
use Amp\Http\Server\Driver\UpgradedSocket;
use Amp\Http\Server\ErrorHandler;
use Amp\Http\Server\Request;
use Amp\Http\Server\RequestHandler;
use Amp\Http\Server\Response;
use Amp\Socket\ResourceSocket;
use Voltaic\Internal\HttpConnection;
use Voltaic\Internal\HttpException;
use Voltaic\Internal\HttpRequest;

use function Amp\async;
use function Amp\Future\awaitAll;

/**
 * The life of one connection, from its first request until it closes or changes protocol.
 *
 * @internal
 */
final class Http1Driver implements HttpDriver
{
    private const LINGER_SECONDS = 5;

    private Client $client;
    private ReadableStream $readable;
    private WritableStream $writable;
    private HttpConnection $connection;
    private RequestBuilder $requests;
    private Responder $responder;

    /** @var Future<mixed>|null */
    private ?Future $pendingResponse = null;
    private ?StreamedBody $pendingBody = null;
    private ?HttpDriver $http2Driver = null;
    private bool $handedOver = false;

    public function __construct(
        private readonly RequestHandler $requestHandler,
        private readonly ErrorHandler $errorHandler,
        private readonly Settings $settings,
        private readonly string $scheme,
    ) {
    }

    public function handleClient(Client $client, ReadableStream $readableStream, WritableStream $writableStream): void
    {
        $settings = $this->settings;
        $isPlainSocket = $readableStream instanceof ResourceSocket && $readableStream === $writableStream;
        $resource = $isPlainSocket ? $readableStream->getResource() : null;
        $this->connection = $connection = new HttpConnection(
            \is_resource($resource) ? $resource : new StreamTransport($readableStream, $writableStream),
            $settings->timeout,
            $settings->headerSizeLimit,
            $settings->bodySizeLimit,
            $settings->allowHttp2Upgrade,
        );
        $this->client = $client;
        $this->readable = $readableStream;
        $this->writable = $writableStream;
        $this->requests = new RequestBuilder($client, $this->scheme);
        $this->responder = new Responder($connection, $this->requestHandler, $this->errorHandler, $settings);

        try {
            $this->serveRequests();
            if ($connection->wantsHttp2() && !$connection->isClosing()) {
                $this->serveHttp2();
            } elseif ($connection->isClosing()) {
                $this->endOutput();
                $connection->linger(\min(self::LINGER_SECONDS, $settings->timeout));
            }
        } finally {
            $connection->detach();
            if (!$this->handedOver) {
                $client->close();
            }
        }
    }

    private function serveRequests(): void
    {
        $serve = $this->serve(...);
        try {
            while ($head = $this->connection->readRequest()) {
                $body = $this->pendingBody = $head->body === null
                    ? new StreamedBody($this->connection, $this->client)
                    : null;
                // In a coroutine of its own, so that no FiberLocal carries over to the next request.
                $this->pendingResponse = async($serve, $head, $body);
                $head = null;
                $body?->start();
                $this->pendingResponse->await();
                if ($body && !$body->awaitEnd($this->settings->timeout)) {
                    return;
                }
            }
        } catch (HttpException $exception) {
            $this->responder->refuse($exception, null);
        }
    }

    private function serve(HttpRequest $head, ?StreamedBody $body): void
    {
        try {
            $request = $this->requests->build($head, $body);
        } catch (HttpException $exception) {
            $request = null;
            $body?->discard();
            $this->responder->refuse($exception, null);
        }

        $upgraded = $request ? $this->responder->respond($request) : null;
        if ($upgraded) {
            $body?->discard();
            $body?->awaitEnd($this->settings->timeout);
            $this->upgrade($this->requests->build($head, null), $upgraded);
        } elseif ($body && $this->connection->isClosing()) {
            $this->endOutput(); // The client need not finish its body to see the response end.
        }
    }

    private function endOutput(): void
    {
        if (!$this->handedOver && $this->writable->isWritable()) {
            $this->writable->end();
        }
    }

    /** Gives up the connection, and returns what the client sends from here on. */
    private function handOver(): ReadableStream
    {
        $this->handedOver = true;
        $unread = $this->connection->detach();
        return $unread === '' ? $this->readable : new ReadableStreamChain(new ReadableBuffer($unread), $this->readable);
    }

    private function upgrade(Request $request, Response $response): void
    {
        $socket = new UpgradedSocket($this->client, $this->handOver(), $this->writable);
        try {
            $response->getUpgradeHandler()?->__invoke($socket, $request, $response);
        } catch (\Throwable $exception) {
            $this->settings->logger->error(
                'The upgrade handler threw ' . $exception::class . ', so the connection was closed',
                ['exception' => $exception],
            );
            $this->client->close();
        }
    }

    /** The library's driver reads the preface or the upgrade request again, and switches by itself. */
    private function serveHttp2(): void
    {
        $drivers = $this->settings->http2Drivers;
        $this->http2Driver = $drivers->createHttpDriver($this->requestHandler, $this->errorHandler, $this->client);
        $this->http2Driver->handleClient($this->client, $this->handOver(), $this->writable);
    }

    public function getPendingRequestCount(): int
    {
        return $this->http2Driver?->getPendingRequestCount() ?? (int) $this->pendingBody?->isArriving();
    }

    public function stop(): void
    {
        if (isset($this->connection)) {
            $this->connection->stop();
        }
        $this->http2Driver?->stop();
        awaitAll(\array_filter([$this->pendingResponse])); // handleClient() reports a failure.
    }

    public function getApplicationLayerProtocols(): array
    {
        return ['http/1.1'];
    }
}
