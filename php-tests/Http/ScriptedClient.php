<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Voltaic\Internal\HttpConnection;
use Voltaic\Internal\HttpException;
use Voltaic\Internal\HttpTransport;

/** Sends the given pieces and then closes, without any waiting. */
final class ScriptedClient implements HttpTransport
{
    /** @var list<string> */
    public array $writes = [];
    public int $reads = 0;

    /** @param list<string> $pieces */
    public function __construct(private readonly array $pieces)
    {
    }

    public function connect(int $headerLimit = 1024, int $bodyLimit = 4096, bool $allowHttp2 = false): HttpConnection
    {
        return new HttpConnection($this, 600, $headerLimit, $bodyLimit, $allowHttp2);
    }

    /**
     * What a server reads from the pieces: each request, and then perhaps the status of an error.
     *
     * @param list<string> $pieces
     * @return list<array<string, mixed>|int>
     */
    public static function parse(array $pieces): array
    {
        $connection = (new self($pieces))->connect();
        $seen = [];
        try {
            while ($request = $connection->readRequest()) {
                $body = $request->body ?? '';
                while (($piece = $connection->readBody()) !== null) {
                    $body .= $piece;
                }
                $seen[] = [
                    'line' => "$request->method $request->target HTTP/$request->protocol",
                    'headers' => $request->headers,
                    'body' => $body,
                    'trailers' => $connection->getTrailers(),
                ];
                $connection->respond(200, 'OK', [], '');
            }
        } catch (HttpException $exception) {
            $seen[] = $exception->getCode();
        }
        return $seen;
    }

    /** What the server has written, without the date. */
    public function received(): string
    {
        return preg_replace('/date: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\r\n/', '', implode($this->writes));
    }

    public function read(float $timeout): ?string
    {
        return $this->pieces[$this->reads++] ?? null;
    }

    public function write(string $bytes, float $timeout): bool
    {
        $this->writes[] = $bytes;
        return true;
    }

    public function interrupt(): void
    {
    }
}
