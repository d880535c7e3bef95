<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\ByteStream\ReadableBuffer;
use Amp\ByteStream\StreamException;
use Amp\CancelledException;
use Amp\Http\Server\ClientException;
use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\ErrorHandler;
use Amp\Http\Server\HttpErrorException;
use Amp\Http\Server\Request;
use Amp\Http\Server\RequestHandler;
use Amp\Http\Server\Response;
use Amp\TimeoutCancellation;
use Voltaic\Internal\HttpConnection;

/**
 * Gets a response from the request handler or the error handler, and sends it.
 *
 * @internal
 */
final class Responder
{
    public function __construct(
        private readonly HttpConnection $connection,
        private readonly RequestHandler $requestHandler,
        private readonly ErrorHandler $errorHandler,
        private readonly Settings $settings,
    ) {
    }

    /** Returns the response if it was sent and upgrades the connection. */
    public function respond(Request $request): ?Response
    {
        try {
            $response = $this->requestHandler->handleRequest($request);
        } catch (ClientException $exception) {
            $this->refuse($exception, $request);
            return null;
        } catch (HttpErrorException $exception) {
            $response = $this->errorPage($exception->getStatus(), $exception->getReason(), $request);
        } catch (\Throwable $exception) {
            $this->logFailure($exception, $request);
            $response = $this->errorPage(500, null, $request);
        }
        \assert($this->logResponse($request, $response));
        return $this->send($response, $request) && $response->isUpgraded() ? $response : null;
    }

    /** Answers a client's mistake, whose code is a status, and makes that the last response. */
    public function refuse(\Exception $mistake, ?Request $request): void
    {
        $status = $mistake->getCode() >= 400 && $mistake->getCode() <= 599 ? (int) $mistake->getCode() : 400;
        $this->connection->stop();
        $this->send($this->errorPage($status, $mistake->getMessage(), $request), $request);
    }

    private function errorPage(int $status, ?string $reason, ?Request $request): Response
    {
        try {
            return $this->errorHandler->handleError($status, $reason, $request);
        } catch (\Throwable $exception) {
            $this->logFailure($exception, $request);
            return (new DefaultErrorHandler())->handleError($status);
        }
    }

    private function send(Response $response, ?Request $request): bool
    {
        $headers = $response->getHeaders();
        foreach ($response->getPushes() as $push) {
            $headers['link'][] = "<{$push->getUri()}>; rel=preload";
        }
        $status = $response->getStatus();
        $body = $response->getBody();
        $trailers = $response->getTrailers();

        try {
            if ($body instanceof ReadableBuffer && !$trailers) {
                return $this->connection->respond($status, $response->getReason(), $headers, $body->read() ?? '');
            }
            $names = $trailers ? \implode(', ', $trailers->getFields()) : null;
            $wantsBody = $this->connection->beginResponse($status, $response->getReason(), $headers, $names);
        } catch (\ValueError $invalidHead) {
            // The error handler may be where the head came from.
            $this->logFailure($invalidHead, $request);
            $this->send((new DefaultErrorHandler())->handleError(500), $request);
            return false;
        }
        return $wantsBody ? $this->sendBody($response, $request) : $this->connection->endResponse([]);
    }

    private function sendBody(Response $response, ?Request $request): bool
    {
        $body = $response->getBody();
        $timeout = $this->settings->timeout;
        try {
            while (($chunk = $body->read(new TimeoutCancellation($timeout))) !== null) {
                if (!$this->connection->writeBody($chunk)) {
                    return $this->connection->endResponse([]);
                }
            }
            $trailers = $response->getTrailers()?->await(new TimeoutCancellation($timeout));
            return $this->connection->endResponse($trailers?->getHeaders() ?? []);
        } catch (\Throwable $exception) {
            if (!$exception instanceof StreamException && !$exception instanceof CancelledException) {
                $this->logFailure($exception, $request);
            }
            $this->connection->abortResponse();
            return false;
        }
    }

    private function logFailure(\Throwable $exception, ?Request $request): void
    {
        $message = \sprintf(
            "Unexpected %s with message '%s' thrown from %s:%d when handling %s",
            $exception::class,
            $exception->getMessage(),
            $exception->getFile(),
            $exception->getLine(),
            $request ? 'request: ' . self::describe($request) : 'a bad request',
        );
        $this->settings->logger->error($message, ['exception' => $exception] + ($request ? [
            'method' => $request->getMethod(),
            'uri' => (string) $request->getUri(),
            'protocolVersion' => $request->getProtocolVersion(),
            'local' => $request->getClient()->getLocalAddress()->toString(),
            'remote' => $request->getClient()->getRemoteAddress()->toString(),
        ] : []));
    }

    private function logResponse(Request $request, Response $response): bool
    {
        $this->settings->logger->debug(self::describe($request) . ": {$response->getStatus()}");
        return true;
    }

    private static function describe(Request $request): string
    {
        return "{$request->getMethod()} {$request->getUri()} HTTP/{$request->getProtocolVersion()} "
            . $request->getClient()->getRemoteAddress()->toString();
    }
}
