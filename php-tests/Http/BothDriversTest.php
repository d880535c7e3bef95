<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Amp\ByteStream\ReadableIterableStream;
use Amp\Http\Server\Driver\DefaultHttpDriverFactory;
use Amp\Http\Server\Request;
use Amp\Http\Server\Response;
use Voltaic\Http\DriverFactory;

/** Generated requests must look the same to a handler, and get the same bytes back, on either driver. */
final class BothDriversTest extends ServerTestCase
{
    /** @var list<array<mixed>> */
    private array $seen = [];

    private function handle(Request $request): Response
    {
        $uri = $request->getUri();
        $this->seen[] = [
            $request->getMethod(),
            $request->getProtocolVersion(),
            // Without a port in the Host header, the URI has the server's.
            str_replace(':' . $request->getClient()->getLocalAddress()->getPort(), ':local', (string) $uri),
            [$uri->getHost(), $uri->getPath(), $uri->getQuery()],
            $request->getHeaderPairs(),
            array_map(strval(...), $request->getCookies()),
            $body = $request->getBody()->buffer(),
            $request->getTrailers()?->await()->getHeaders(),
            $request->getAttributes(),
        ];
        // None of this may reach the next request.
        $request->setAttribute('user', 'ada');
        $request->setHeader('accept', 'changed');
        $request->setMethod('CHANGED');

        $response = new Response(200, ['x-a' => ['1', '2']]);
        $response->setBody(strlen($body) % 2 ? new ReadableIterableStream(['a', '', $body]) : $body);
        return $response;
    }

    /** @return array{list<array<mixed>>, string} */
    private function outcome(object $server, string $bytes): array
    {
        $this->seen = [];
        $answer = preg_replace('/date: .*\r\n/', '', self::readToEnd(self::dial($server, $bytes)));
        return [$this->seen, $answer];
    }

    public function testValidRequests(): void
    {
        $ours = $this->listen(new DriverFactory($this->logger()), $this->handle(...));
        $theirs = $this->listen(new DefaultHttpDriverFactory($this->logger()), $this->handle(...));
        for ($seed = (int) getenv('VOLTAIC_FUZZ_CASES') ?: 200; $seed > 0; $seed--) {
            $generator = new RequestGenerator($seed);
            $bytes = $generator->request()[0] . $generator->similarRequests(4) . $generator->request()[0]
                . "GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n";
            // The library refuses chunk extensions.
            $bytes = preg_replace('/(\r\n[0-9a-f]+);a(=b|="b c")?\r\n/i', "$1\r\n", $bytes);
            $expected = $this->outcome($theirs, $bytes);
            self::assertCount(7, $expected[0], "Seed $seed");
            self::assertSame($expected, $this->outcome($ours, $bytes), "Seed $seed");
        }
        $this->assertNoted();
        $ours->stop();
        $theirs->stop();
    }
}
