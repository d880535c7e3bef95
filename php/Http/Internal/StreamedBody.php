<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\ByteStream\ReadableIterableStream;
use Amp\CancelledException;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\Http\Server\ClientException;
use Amp\Http\Server\Driver\Client;
use Amp\Http\Server\Request;
use Amp\Http\Server\RequestBody;
use Amp\Http\Server\Trailers;
use Amp\Pipeline\DisposedException;
use Amp\Pipeline\Queue;
use Amp\TimeoutCancellation;
use Voltaic\Internal\HttpConnection;
use Voltaic\Internal\HttpException;

use function Amp\async;

/**
 * A request body that arrives while the handler runs. The next piece is read when the handler has taken the last one,
 * or has let go of the body.
 *
 * @internal
 */
final class StreamedBody
{
    /** @var Queue<string> */
    private readonly Queue $queue;
    private readonly ReadableIterableStream $stream;

    /** @var DeferredFuture<array<non-empty-string, list<string>>> */
    private readonly DeferredFuture $trailers;

    /** @var Future<mixed> */
    private Future $reading;
    private bool $waitsForHandler = false;
    private int $pieces = 0;

    public function __construct(private readonly HttpConnection $connection, private readonly Client $client)
    {
        $this->queue = new Queue();
        $this->stream = new ReadableIterableStream($this->queue->iterate());
        $this->trailers = new DeferredFuture();
        $this->trailers->getFuture()->ignore();
    }

    public function attachTo(Request $request): void
    {
        $request->setBody(new RequestBody($this->stream, function (int $limit): void {
            if ($this->isArriving()) { // Later, the limit would be another request's.
                $this->connection->increaseBodySizeLimit($limit);
            }
        }));
        $request->setTrailers(new Trailers($this->trailers->getFuture()));
    }

    public function start(): void
    {
        $this->reading = async($this->read(...));
    }

    public function isArriving(): bool
    {
        return !$this->queue->isComplete();
    }

    public function discard(): void
    {
        $this->stream->close();
    }

    /** For after the response. Gives up, and returns false, if the application keeps the body but does not read it. */
    public function awaitEnd(float $timeout): bool
    {
        do {
            $pieces = $this->pieces;
            try {
                $this->reading->await(new TimeoutCancellation($timeout));
                return true;
            } catch (CancelledException) {
                // A slow client is for the connection to time out.
            }
        } while ($this->pieces > $pieces || !$this->waitsForHandler);
        $this->fail('Request body was not read in time', 408);
        return false;
    }

    private function read(): void
    {
        try {
            while (($piece = $this->connection->readBody()) !== null && $this->isArriving()) {
                $this->offer($piece);
            }
            if ($this->isArriving()) {
                $this->trailers->complete($this->readTrailers());
                $this->queue->complete();
            }
        } catch (HttpException $exception) {
            $this->fail($exception->getMessage(), $exception->getCode());
        }
    }

    private function offer(string $piece): void
    {
        $this->pieces++;
        $this->waitsForHandler = true;
        try {
            $this->queue->isDisposed() || $this->queue->push($piece);
        } catch (DisposedException) {
            // The rest is still read, to reach the next request.
        }
        $this->waitsForHandler = false;
    }

    /** @return array<non-empty-string, list<string>> */
    private function readTrailers(): array
    {
        $trailers = [];
        foreach (\array_chunk($this->connection->getTrailers(), 2) as [$name, $value]) {
            \assert($name !== '');
            $trailers[\strtolower($name)][] = $value;
        }
        if (\array_intersect_key($trailers, Trailers::DISALLOWED_TRAILERS)) {
            throw new HttpException('Bad Request: field not allowed in trailers', 400);
        }
        return $trailers;
    }

    private function fail(string $message, int $status): void
    {
        if ($this->isArriving()) {
            $this->connection->stop();
            $exception = new ClientException($this->client, $message, $status);
            $this->queue->error($exception);
            $this->trailers->error($exception);
        }
    }
}
