<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Voltaic\Internal\HttpConnection;
use Voltaic\Tests\Support\TestCase;

final class ResponseTest extends TestCase
{
    private const KEPT = "connection: keep-alive\r\nkeep-alive: timeout=600\r\n";
    private const CLOSED = "connection: close\r\n";
    private const CHUNKED = "transfer-encoding: chunked\r\n";

    private ScriptedClient $client;

    private function ask(string $request = 'GET / HTTP/1.1'): HttpConnection
    {
        $this->client = new ScriptedClient(["$request\r\nHost: a\r\n\r\n"]);
        $connection = $this->client->connect();
        $connection->readRequest();
        return $connection;
    }

    /** @dataProvider responses */
    public function testBodyInMemory(string $request, int $status, array $headers, string $body, string $rest): void
    {
        $connection = $this->ask($request);
        self::assertTrue($connection->respond($status, 'R', $headers, $body));
        $protocol = substr($request, strpos($request, 'HTTP'), 8);
        self::assertSame("$protocol $status R\r\n$rest", $this->client->received());
        self::assertSame(!str_contains($rest, self::KEPT), $connection->isClosing());
        self::assertCount(1, $this->client->writes);
    }

    public static function responses(): array
    {
        [$get, $head, $two] = ['GET / HTTP/1.1', 'HEAD / HTTP/1.1', "content-length: 2\r\n"];
        [$kept, $closed] = [self::KEPT . "\r\n", self::CLOSED . "\r\n"];
        $length = static fn (string $value): array => ['content-length' => [$value]];
        return [
            'plain' => [$get, 200, ['a' => ['1', ''], 7 => ['é']], 'hi', "a: 1\r\na: \r\n7: é\r\n$two{$kept}hi"],
            'own length' => [$get, 200, $length('2'), 'hi', "$two{$kept}hi"],
            'body too long' => [$get, 200, $length('2'), 'high', "$two{$closed}hi"],
            'body too short' => [$get, 200, $length('2'), 'h', "$two{$closed}h"],
            'own fields' => [$get, 200, ['transfer-encoding' => ['x'], 'date' => ['y']], 'hi', "$two{$kept}hi"],
            'server closes' => [$get, 200, ['connection' => ['Close']], 'hi', "{$closed}hi"],
            'client closes' => ["$get\r\nConnection: a, close", 200, $length('2'), 'hi', "$two{$closed}hi"],
            '1.0' => ['GET / HTTP/1.0', 200, [], 'hi', "{$closed}hi"],
            '1.0 kept' => ["GET / HTTP/1.0\r\nConnection: Keep-Alive", 200, [], 'hi', "$two{$kept}hi"],
            'HEAD' => [$head, 200, [], 'hi', $two . $kept],
            'HEAD with a length' => [$head, 200, $length('2'), '', $two . $kept],
            'HEAD of unknown length' => [$head, 200, [], '', self::KEPT . self::CHUNKED . "\r\n"],
            '204' => [$get, 204, $length('2'), 'hi', $kept],
            '304' => [$get, 304, $length('2'), 'hi', $two . $kept],
            '101' => [$get, 101, ['connection' => ['upgrade']] + $length('0'), 'hi', "connection: upgrade\r\n\r\n"],
        ];
    }

    public function testChunksAndTrailers(): void
    {
        $connection = $this->ask();
        self::assertTrue($connection->beginResponse(200, 'OK', ['content-length' => ['17']], 'sum'));
        array_map($connection->writeBody(...), ['a', '', str_repeat('b', 16)]);
        $connection->endResponse(['sum' => ['1']]);
        self::assertSame(
            "HTTP/1.1 200 OK\r\n" . self::KEPT . "trailer: sum\r\n" . self::CHUNKED
                . "\r\n1\r\na\r\n10\r\nbbbbbbbbbbbbbbbb\r\n0\r\nsum: 1\r\n\r\n",
            $this->client->received(),
        );
        self::assertFalse($connection->isClosing());
    }

    public function testStreamToHttp10EndsWithTheConnection(): void
    {
        $connection = $this->ask("GET / HTTP/1.0\r\nConnection: keep-alive");
        $connection->beginResponse(200, 'OK', [], 'sum');
        $connection->writeBody('a');
        $connection->endResponse(['sum' => ['1']]);
        self::assertSame("HTTP/1.0 200 OK\r\n" . self::CLOSED . "\r\na", $this->client->received());
        self::assertTrue($connection->isClosing());
    }

    public function testStreamOfTheWrongLengthEndsTheConnection(): void
    {
        foreach (['a' => true, 'abc' => false] as $body => $wantsMore) {
            $connection = $this->ask();
            $connection->beginResponse(200, 'OK', ['content-length' => ['2']], null);
            self::assertSame($wantsMore, $connection->writeBody($body));
            $connection->endResponse([]);
            self::assertStringEndsWith("\r\n\r\n" . substr($body, 0, 2), $this->client->received());
            self::assertTrue($connection->isClosing());
        }
    }

    public function testAbortedResponseHasNoLastChunk(): void
    {
        $connection = $this->ask();
        $connection->beginResponse(200, 'OK', [], null);
        $connection->writeBody('a');
        $connection->abortResponse();
        self::assertStringEndsWith("\r\n\r\n1\r\na\r\n", $this->client->received());
        self::assertNull($connection->readRequest());
    }

    public function testNoByteCanSplitAResponse(): void
    {
        foreach ([...range(0, 8), ...range(10, 31), 127] as $code) {
            $text = 'a' . chr($code) . 'b';
            $connection = $this->ask();
            $attempts = [
                fn () => $connection->respond(200, $text, [], ''),
                fn () => $connection->respond(200, 'OK', ['ok' => ['1'], 'a' => [$text]], ''),
                fn () => $connection->respond(200, 'OK', [$text => ['a']], ''),
                fn () => $connection->beginResponse(101, 'OK', ['connection' => [$text]], null),
                fn () => $connection->beginResponse(200, 'OK', [], $text),
            ];
            foreach ($attempts as $attempt) {
                $error = self::assertThrows(\ValueError::class, '', $attempt);
                self::assertStringNotContainsString($text, $error->getMessage());
            }
            $connection->beginResponse(500, 'No', [], '');
            self::assertThrows(\ValueError::class, 'Control', fn () => $connection->endResponse(['a' => [$text]]));
            $connection->abortResponse();
            self::assertSame("HTTP/1.1 500 No\r\n" . self::KEPT . self::CHUNKED . "\r\n", $this->client->received());
        }
    }

    public function testMalformedHeadersAreRefused(): void
    {
        $connection = $this->ask();
        $lengths = array_map(fn (array $values) => ['content-length' => $values], [['-1'], [''], ['1', '2'], ['1e3']]);
        $others = [['' => ['a']], ['a b' => ['a']], ['a:' => ['a']], ['a' => 'b'], ['a' => [1]]];
        foreach ([...$lengths, ...$others] as $headers) {
            self::assertThrows(\ValueError::class, 'header', fn () => $connection->respond(200, '', $headers, ''));
        }
        self::assertThrows(\ValueError::class, 'status', fn () => $connection->respond(1000, '', [], ''));
        self::assertSame([], $this->client->writes);
    }

    public function testCallsOutOfOrderAreRefused(): void
    {
        $connection = $this->ask();
        self::assertThrows(\Error::class, 'at this point', fn () => $connection->writeBody('a'));
        self::assertThrows(\Error::class, 'at this point', fn () => $connection->endResponse([]));
        $connection->respond(200, 'OK', [], '');
        self::assertThrows(\Error::class, 'at this point', fn () => $connection->respond(200, 'OK', [], ''));
        self::assertThrows(\Error::class, 'twice', fn () => $connection->__construct($this->client, 1, 1, 1, false));
    }
}
