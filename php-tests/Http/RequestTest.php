<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Voltaic\Internal\HttpConnection;
use Voltaic\Internal\HttpException;
use Voltaic\Internal\HttpTransport;
use Voltaic\Tests\Support\TestCase;

final class RequestTest extends TestCase
{
    private const GET = "GET / HTTP/1.1\r\nHost: a\r\n";
    private const POST = "POST / HTTP/1.1\r\nHost: a\r\n";
    private const CHUNKED = self::POST . "Transfer-Encoding: chunked\r\n\r\n";

    public function testPipelinedRequestsAreReadWhereverTheyAreCut(): void
    {
        for ($seed = 1; $seed <= 20; $seed++) {
            $generator = new RequestGenerator($seed);
            [[$first, $second], $expected] = array_map(null, $generator->request(), $generator->request());
            $bytes = $first . $second;
            self::assertSame($expected, ScriptedClient::parse(str_split($bytes)), "Seed $seed, byte by byte");
            for ($cut = 1; $cut < strlen($bytes); $cut++) {
                $seen = ScriptedClient::parse([substr($bytes, 0, $cut), substr($bytes, $cut)]);
                $seen === $expected or self::assertSame($expected, $seen, "Seed $seed, cut at $cut");
            }
        }
    }

    /** VOLTAIC_FUZZ_CASES makes the run longer. */
    public function testDamagedRequestsMeanTheSameHoweverTheyArrive(): void
    {
        $outcomes = [];
        for ($seed = (int) getenv('VOLTAIC_FUZZ_CASES') ?: 2000; $seed > 0; $seed--) {
            $generator = new RequestGenerator($seed);
            $bytes = $generator->damage($generator->request()[0] . $generator->request()[0]);
            $whole = ScriptedClient::parse([$bytes]);
            $inPieces = ScriptedClient::parse($generator->cut($bytes));
            $whole === $inPieces or self::assertSame($whole, $inPieces, "Seed $seed");
            foreach ($whole as $seen) {
                $outcomes[is_int($seen) ? $seen : 200] = true;
                $text = is_int($seen) ? '' : implode([$seen['line'], ...$seen['headers'], ...$seen['trailers']]);
                strpbrk($text, "\r\n\0") === false or self::fail("Seed $seed let a line end through");
            }
        }
        self::assertSame([], array_diff([200, 400, 408, 501], array_keys($outcomes)));
    }

    /** @dataProvider badRequests */
    public function testBadRequestEndsTheConnection(string $bytes, int $status): void
    {
        $bytes .= self::GET . "\r\n";
        self::assertSame([$status], ScriptedClient::parse([$bytes]));
        self::assertSame([$status], ScriptedClient::parse(str_split($bytes)));
    }

    public static function badRequests(): iterable
    {
        $post = static fn (string $headers): string => self::POST . "$headers\r\n\r\n0\r\n\r\n";
        $malformed = [
            'both lengths' => $post("Content-Length: 5\r\nTransfer-Encoding: chunked"),
            'both lengths, reversed' => $post("Transfer-Encoding: chunked\r\nContent-Length: 5"),
            'both lengths, one zero' => $post("Content-Length: 0\r\nTransfer-Encoding: chunked"),
            'empty coding' => $post("Transfer-Encoding:\r\nContent-Length: 5"),
            'coding twice' => $post("Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked"),
            'chunked is not last' => $post('Transfer-Encoding: chunked, gzip'),
            'differing lengths' => $post("Content-Length: 5\r\nContent-Length: 4"),
            'repeated length' => $post("Content-Length: 5\r\nContent-Length: 5"),
            'space before the colon' => $post('Content-Length : 5'),
            'empty name' => $post(': x'),
            'no colon' => $post('Name'),
            'NUL in a value' => $post("A: b\0c"),
            'bare CR' => $post("A: b\rContent-Length: 5"),
            'bare CR in an empty value' => $post("A:\rxContent-Length: 5"),
            'bare LF in the headers' => $post("A: b\nContent-Length: 5"),
            'bare LF after the request line' => "GET / HTTP/1.1\nHost: a\r\n\r\n",
            'bare LF at the end' => self::GET . "\n",
            'bare CR at the end' => self::GET . "\rX\r\n",
            'folded with a space' => $post("A: b\r\n c"),
            'folded with a tab' => $post("Content-Length:\r\n\t5"),
            'folded first header' => "GET / HTTP/1.1\r\n Host: a\r\n\r\n",
            'no host' => "GET / HTTP/1.1\r\n\r\n",
            'two hosts' => self::GET . "Host: a\r\n\r\n",
            'CONNECT with a body' => "CONNECT a:1 HTTP/1.1\r\nHost: a\r\nContent-Length: 5\r\n\r\n",
            'chunk too long' => self::CHUNKED . "1\r\nab\r\n0\r\n\r\n",
            'bare LF after a chunk' => self::CHUNKED . "1\r\na\n0\r\n\r\n",
            'bare LF after the last chunk' => self::CHUNKED . "0\r\n\n",
            'folded trailer' => self::CHUNKED . "0\r\nA: b\r\n c\r\n\r\n",
            'endless extension' => self::CHUNKED . '1;' . str_repeat('a', 2000) . "\r\na\r\n0\r\n\r\n",
        ];
        foreach (['', '-1', '+5', '05', '0x5', '5, 5', '5 5', '18446744073709551621'] as $length) {
            $malformed["length '$length'"] = $post("Content-Length: $length");
        }
        foreach (['', 'g', '-1', '0x1', ' 1', "1\n", "1;a\n", "1;a=\"\n\"", "1\rX", '10000000000000001'] as $size) {
            $malformed['chunk size ' . json_encode($size)] = self::CHUNKED . "$size\r\na\r\n0\r\n\r\n";
        }
        foreach (['', 'a b', 'a/b', 'u@a', 'a:', 'a:0', 'a:65536', 'a:1x', ':80', '[::1', '[g]', '[::1]x'] as $host) {
            $malformed["host '$host'"] = "GET / HTTP/1.1\r\nHost: $host\r\n\r\n";
        }
        $lines = ['GET /', 'GET  / HTTP/1.1', 'GET / HTTP/1.1 ', ' GET / HTTP/1.1', 'GET / RTSP/1.0', 'G(T / HTTP/1.1'];
        foreach ([...$lines, "GET /\t HTTP/1.1", "GET /\r HTTP/1.1", 'GET a HTTP/1.1', 'GET / HTTP/1.x'] as $line) {
            $malformed['line ' . json_encode($line)] = "$line\r\nHost: a\r\n\r\n";
        }
        yield from array_map(static fn (string $bytes): array => [$bytes, 400], $malformed);

        yield 'long header' => [$post('A: ' . str_repeat('a', 1024)), 431];
        yield 'long target' => ['GET /' . str_repeat('a', 1024), 431];
        yield 'endless empty lines' => [str_repeat("\r\n", 600), 431];
        yield 'long trailer' => [self::CHUNKED . "0\r\nA: " . str_repeat('a', 1024) . "\r\n\r\n", 431];
        yield 'long body' => [self::POST . "Content-Length: 4097\r\n\r\n" . str_repeat('a', 4097), 413];
        yield 'many chunks' => [self::CHUNKED . str_repeat("1\r\na\r\n", 4097) . "0\r\n\r\n", 413];
        yield 'unknown coding' => [$post('Transfer-Encoding: gzip, chunked'), 501];
        yield 'unknown version' => ["GET / HTTP/1.2\r\nHost: a\r\n\r\n", 505];
        yield 'HTTP/2 unasked' => ["PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 505];
    }

    public function testChangesFromTheLastHeadAreListed(): void
    {
        $heads = ["A: 1\r\nB: 1", "A: 1\r\nB: 1", "A: 2\r\nB:", "A: 3\r\nb:", 'A: 3', 'A: 1'];
        $client = new ScriptedClient(array_map(fn (string $head) => self::GET . "$head\r\n\r\n", $heads));
        for ($connection = $client->connect(); $request = $connection->readRequest();) {
            $this->note($request->changedHeaders);
            $connection->respond(200, 'OK', [], '');
        }
        $this->assertNoted(null, [], [2, 4], null, null, [2]);
    }

    public function testLimitsAreInclusive(): void
    {
        $head = str_pad(self::POST . "Content-Length: 4096\r\nA: ", 1020, 'a') . "\r\n\r\n";
        self::assertSame(4096, strlen(ScriptedClient::parse([$head, str_repeat('a', 4096)])[0]['body']));
    }

    public function testEndlessHeadIsRefusedAtTheLimit(): void
    {
        $client = new ScriptedClient([self::GET, ...array_fill(0, 1000, 'A: ' . str_repeat('a', 95) . "\r\n")]);
        self::assertThrows(HttpException::class, 'header size', $client->connect()->readRequest(...));
        self::assertSame(11, $client->reads);
    }

    public function testFieldsAreCounted(): void
    {
        $read = static fn (int $count) => (new ScriptedClient([self::GET . str_repeat("a:\r\n", $count) . "\r\n"]))
            ->connect(headerLimit: 4096)->readRequest();
        self::assertCount(512, $read(255)->headers);
        self::assertSame(431, self::assertThrows(HttpException::class, 'header size', fn () => $read(256))->getCode());
    }

    public function testBodyLimitGrowsInMidBodyAndForOneRequestOnly(): void
    {
        $request = self::POST . "Content-Length: 10\r\n\r\n0123456789";
        $connection = (new ScriptedClient([$request . $request]))->connect(bodyLimit: 4);
        self::assertNull($connection->readRequest()->body);
        self::assertSame('0123', $connection->readBody());
        $connection->increaseBodySizeLimit(10);
        $connection->increaseBodySizeLimit(-1);
        self::assertSame(['456789', null], [$connection->readBody(), $connection->readBody()]);
        $connection->respond(200, 'OK', [], '');

        $connection->readRequest();
        self::assertSame('0123', $connection->readBody());
        self::assertThrows(HttpException::class, 'Payload too large', $connection->readBody(...));
        self::assertTrue($connection->isClosing());
    }

    public function testUnreadBodyIsNeverTakenForARequest(): void
    {
        $inner = self::GET . "\r\n";
        $connection = (new ScriptedClient([self::POST . 'Content-Length: ' . strlen($inner) . "\r\n\r\n", $inner]))
            ->connect();
        $connection->readRequest();
        $connection->respond(200, 'OK', [], '');
        self::assertNull($connection->readRequest());
    }

    public function testDetachingInMidHeadEndsTheRequest(): void
    {
        $transport = $this->createStub(HttpTransport::class);
        $connection = new HttpConnection($transport, 600, 1024, 0, false);
        $reads = 0;
        $transport->method('read')->willReturnCallback(function () use ($connection, &$reads): string {
            return $reads++ ? substr($connection->detach(), 0, 1) : self::GET;
        });
        self::assertThrows(HttpException::class, 'disconnected', $connection->readRequest(...));
    }

    public function testTruncatedBodyIsAnError(): void
    {
        self::assertSame([408], ScriptedClient::parse([self::POST . "Content-Length: 3\r\n\r\nab"]));
        self::assertSame([408], ScriptedClient::parse([self::CHUNKED . "1\r\na\r\n0\r\n"]));
    }

    public function testContinueIsSentToHttp11Only(): void
    {
        foreach (['1.1' => "HTTP/1.1 100 Continue\r\n\r\n", '1.0' => ''] as $version => $expected) {
            $client = new ScriptedClient([
                "PUT / HTTP/$version\r\nHost: a\r\nExpect: 100-Continue\r\nContent-Length: 1\r\n\r\n",
            ]);
            $client->connect()->readRequest();
            self::assertSame($expected, $client->received());
        }
    }

    public function testUpgradeKeepsTheBytesThatFollow(): void
    {
        $upgrade = self::GET . "Connection: upgrade\r\nUpgrade: websocket\r\n\r\n";
        $connection = (new ScriptedClient(["{$upgrade}frame"]))->connect();
        $connection->readRequest();
        self::assertSame('frame', $connection->detach());
        self::assertCount(2, ScriptedClient::parse([$upgrade . $upgrade]), 'A declined upgrade changes nothing');
    }

    public function testHttp2IsLeftUnread(): void
    {
        $upgrade = self::GET . "Connection: Upgrade\r\nUpgrade: h2c\r\nHTTP2-Settings: AA\r\n\r\n";
        foreach (["PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", $upgrade] as $bytes) {
            $connection = (new ScriptedClient([$bytes]))->connect(allowHttp2: true);
            self::assertNull($connection->readRequest());
            self::assertTrue($connection->wantsHttp2());
            self::assertSame($bytes, $connection->detach());
        }
        self::assertCount(1, ScriptedClient::parse([$upgrade]));
    }
}
