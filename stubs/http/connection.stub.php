<?php

/** @generate-class-entries */

namespace Voltaic\Internal;

/**
 * A request that cannot be served. The code is the status to answer with.
 *
 * @internal
 * @strict-properties
 */
final class HttpException extends \Exception
{
}

/**
 * Carries an HttpConnection's bytes where there is no stream resource.
 *
 * @internal
 */
interface HttpTransport
{
    /** Returns null at the end, and '' if nothing came in time or interrupt() was called. */
    public function read(float $timeout): ?string;

    /** Returns false if the peer has gone or the time ran out. */
    public function write(string $bytes, float $timeout): bool;

    public function interrupt(): void;
}

/**
 * @internal
 * @strict-properties
 * @not-serializable
 */
final class HttpRequest
{
    /** @phpstan-var non-empty-string */
    public readonly string $method;

    public readonly string $target;

    /** "1.0" or "1.1". */
    public readonly string $protocol;

    /** The Host header without its port. */
    public readonly string $host;

    public readonly ?int $port;

    /** Null unless the target is a path and perhaps a query, of which no byte needs escaping. */
    public readonly ?string $path;

    /** Set with the path. */
    public readonly string $query;

    /**
     * Names and values in turn, as they came.
     *
     * @phpstan-var list<string>
     */
    public readonly array $headers;

    /**
     * Null unless the last request had the same names in the same order. Then, the offsets of those with a new value.
     *
     * @phpstan-var list<int>|null
     */
    public readonly ?array $changedHeaders;

    /** The whole body if it came with the head, and '' if there is none. Null means: use readBody(). */
    public readonly ?string $body;
}

/**
 * The server's side of one HTTP/1.x connection. One coroutine may read while another writes. The methods that write
 * return false once the client has gone, and throw a ValueError, having sent nothing, for an invalid field.
 *
 * @internal
 * @strict-properties
 * @not-serializable
 */
final class HttpConnection
{
    /**
     * @param resource|HttpTransport $transport A resource must be a non-blocking stream.
     * @param float $timeout For a whole head, and for each step of a body in either direction.
     */
    public function __construct($transport, float $timeout, int $headerSizeLimit, int $bodySizeLimit, bool $allowHttp2)
    {
    }

    /**
     * Returns null when there will be no more HTTP/1.x requests.
     *
     * @throws HttpException
     */
    public function readRequest(): ?HttpRequest
    {
    }

    /**
     * Returns null at the body's end.
     *
     * @throws HttpException
     */
    public function readBody(): ?string
    {
    }

    /** For the current request only. */
    public function increaseBodySizeLimit(int $limit): void
    {
    }

    /**
     * Names and values in turn, once the body has ended.
     *
     * @phpstan-return list<string>
     */
    public function getTrailers(): array
    {
    }

    /** @phpstan-param array<list<string>> $headers */
    public function respond(int $status, string $reason, array $headers, string $body): bool
    {
    }

    /**
     * @param string|null $trailerNames Null if no trailers will follow; '' if they are not announced.
     * @phpstan-param array<list<string>> $headers
     * @return bool Whether a body is wanted. Call endResponse() either way.
     */
    public function beginResponse(int $status, string $reason, array $headers, ?string $trailerNames): bool
    {
    }

    /** @return bool Whether more is wanted. */
    public function writeBody(string $bytes): bool
    {
    }

    /** @phpstan-param array<list<string>> $trailers */
    public function endResponse(array $trailers): bool
    {
    }

    /** Sends what was written, without the end that would make it look complete. */
    public function abortResponse(): void
    {
    }

    /** Makes the current request the last one, and ends a wait for the next. */
    public function stop(): void
    {
    }

    /** Whether a response, an error or stop() has ruled out further requests. */
    public function isClosing(): bool
    {
    }

    /** Whether readRequest() has stopped before HTTP/2's preface or a request to upgrade to it. */
    public function wantsHttp2(): bool
    {
    }

    /** Discards what the client may still be sending, since closing on it could destroy the last response. */
    public function linger(float $seconds): void
    {
    }

    /** Lets go of the transport without closing it, and returns the bytes that were read but not used. */
    public function detach(): string
    {
    }
}
