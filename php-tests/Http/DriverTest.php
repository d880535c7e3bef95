<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Amp\ByteStream\BufferException;
use Amp\ByteStream\ReadableIterableStream;
use Amp\DeferredFuture;
use Amp\Http\Server\Driver\UpgradedSocket;
use Amp\Http\Server\HttpErrorException;
use Amp\Http\Server\Request;
use Amp\Http\Server\Response;
use Amp\Http\Server\SocketHttpServer;
use Amp\Pipeline\Queue;
use Amp\Process\Process;
use Amp\Socket\BindContext;
use Revolt\EventLoop\FiberLocal;
use Voltaic\Http\DriverFactory;
use Voltaic\Tests\Support\SelfSignedCertificate;

use function Amp\async;
use function Amp\ByteStream\buffer;
use function Amp\delay;

/** Voltaic\Http\DriverFactory in a real amphp/http-server. */
final class DriverTest extends ServerTestCase
{
    private const GET = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";
    private const CHUNKED = "PUT / HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n";

    private SocketHttpServer $server;

    private function serve(\Closure $handler, ?BindContext $context = null, mixed ...$settings): SocketHttpServer
    {
        return $this->server = $this->listen(new DriverFactory($this->logger(), ...$settings), $handler, $context);
    }

    protected function tearDown(): void
    {
        isset($this->server) && $this->server->stop();
    }

    private static function put(string $body, string $path = '/'): string
    {
        return "PUT $path HTTP/1.1\r\nHost: a\r\nContent-Length: " . strlen($body) . "\r\n\r\n$body";
    }

    private static function assertStatuses(array $expected, string $answer): void
    {
        preg_match_all('~HTTP/1\.[01] (\d+)~', $answer, $matches);
        self::assertSame($expected, array_map(intval(...), $matches[1]), substr($answer, 0, 500));
    }

    public function testFailuresBecomeErrorPagesOnTheSameConnection(): void
    {
        $failures = [
            fn () => throw new \LogicException('bug'),
            fn () => throw new HttpErrorException(403),
            fn () => throw new HttpErrorException(400, "a\r\nset-cookie: b"),
            fn () => new Response(200, ['a' => "b\nset-cookie: c"]),
        ];
        $server = $this->serve(function () use (&$failures): Response {
            return array_shift($failures)();
        });
        self::assertStatuses([500, 403, 500, 500], $answer = self::exchange($server, str_repeat(self::GET, 4)));
        self::assertStringNotContainsString('set-cookie', $answer);
        $this->assertNoted(
            'bug',
            "Control character in the response's reason phrase or trailer names",
            'Control character in response header "a"',
        );
    }

    public function testOversizedUploadGetsItsAnswerWhileStillBeingSent(): void
    {
        $server = $this->serve(function (Request $request): Response {
            $request->getUri()->getPath() === '/big' && $request->getBody()->increaseSizeLimit(1 << 23);
            return new Response(body: (string) strlen($request->getBody()->buffer()));
        });
        $body = str_repeat('a', 1 << 23);
        $answer = self::exchange($server, self::put($body, '/big') . self::put($body) . self::GET);
        self::assertStatuses([200, 413], $answer);
        self::assertStringContainsString("\r\n\r\n8388608", $answer);
    }

    public function testBufferKeepsItsLimitForABodyThatCameWithTheHead(): void
    {
        $server = $this->serve(function (Request $request): Response {
            self::assertThrows(BufferException::class, 'limit', fn () => $request->getBody()->buffer(limit: 2));
            return new Response();
        });
        self::assertStatuses([200], self::exchange($server, self::put('abc')));
    }

    public function testIgnoredBodyIsSkipped(): void
    {
        $requests = self::put(str_repeat(self::GET, 4000)) . self::CHUNKED . "1\r\na\r\n0\r\n\r\n" . self::GET;
        self::assertStatuses([200, 200, 200], self::exchange($this->serve(fn () => new Response()), $requests));
    }

    public function testBadRequestsCloseTheConnection(): void
    {
        $server = $this->serve(fn (Request $request) => new Response(body: $request->getBody()->buffer()));
        $badTarget = "PUT ftp://a/ HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n";
        $badTrailer = self::CHUNKED . "0\r\nHost: b\r\n\r\n";
        foreach (["GET / HTTP/1.1\n\n", self::CHUNKED . "x\r\n", $badTrailer, $badTarget] as $bad) {
            self::assertStatuses([200, 400], self::readToEnd(self::dial($server, self::GET . $bad . self::GET)));
        }
        $this->assertNoted();
    }

    public function testBodyIsEchoedWhileItArrives(): void
    {
        $server = $this->serve(fn (Request $request) => new Response(body: $request->getBody()));
        $socket = self::dial($server, self::CHUNKED);
        $socket->write("1\r\na\r\n");
        for ($answer = ''; !str_ends_with($answer, "1\r\na\r\n");) {
            $answer .= $socket->read() ?? self::fail($answer);
        }
        $socket->write("1\r\nb\r\n0\r\n\r\n");
        $socket->end();
        self::assertSame("1\r\nb\r\n0\r\n\r\n", self::readToEnd($socket));
    }

    public function testFailingBodyLeavesTheResponseUnfinished(): void
    {
        $chunks = static function (): \Generator {
            yield 'a';
            throw new \LogicException('bug');
        };
        $server = $this->serve(fn () => new Response(body: new ReadableIterableStream($chunks())));
        self::assertStringEndsWith("\r\n\r\n1\r\na\r\n", self::readToEnd(self::dial($server, self::GET . self::GET)));
        $this->assertNoted('bug');
    }

    public function testRequestsShareNoFiberLocalAndResponsesAreDisposed(): void
    {
        $local = new FiberLocal(static fn () => 'unset');
        $server = $this->serve(function () use ($local): Response {
            $this->note($local->get());
            $local->set('set');
            $response = new Response();
            $response->onDispose($this->noting('disposed'));
            return $response;
        });
        self::exchange($server, self::GET . self::GET);
        $this->assertNoted('unset', 'disposed', 'unset', 'disposed');
    }

    public function testClientIsClosedOnceThePeerHasGone(): void
    {
        $closed = new DeferredFuture();
        $server = $this->serve(function (Request $request) use ($closed, &$kept): Response {
            ($kept = $request)->getClient()->onClose($closed->complete(...));
            return new Response();
        });
        self::exchange($server, self::GET);
        $closed->getFuture()->await();
        self::assertTrue($kept->getClient()->isClosed());
    }

    public function testUpgradeGetsTheBytesAfterTheRequest(): void
    {
        $server = $this->serve(function (): Response {
            $response = new Response();
            $shout = fn (UpgradedSocket $socket) => $socket->write(strtoupper(buffer($socket)));
            $response->upgrade(fn (UpgradedSocket $socket) => async($shout, $socket));
            return $response;
        });
        foreach ([self::GET, self::CHUNKED . "1\r\na\r\n0\r\n\r\n"] as $request) {
            $answer = self::exchange($server, "{$request}early");
            self::assertSame("HTTP/1.1 101 Switching Protocols\r\n\r\nEARLY", $answer);
        }
    }

    public function testStopFinishesResponsesAndClosesIdleConnections(): void
    {
        $started = new DeferredFuture();
        $server = $this->serve(function () use ($started): Response {
            $started->complete();
            delay(0.02);
            $this->note('responded');
            return new Response(body: 'done');
        });
        [$idle, $busy] = [self::dial($server, ''), self::dial($server, self::GET . self::GET)];
        $started->getFuture()->await();
        $server->stop();
        $this->assertNoted('responded');
        self::assertSame('', self::readToEnd($idle));
        self::assertMatchesRegularExpression('/connection: close.*done$/s', $answer = self::readToEnd($busy));
        self::assertStatuses([200], $answer);
    }

    /** @group slow */
    public function testEachKindOfStallTimesOut(): void
    {
        $kept = [];
        $server = $this->serve(function (Request $request) use (&$kept): Response {
            $kept[] = $request;
            return new Response(body: match ($request->getUri()->getPath()) {
                '/read' => $request->getBody()->buffer(),
                '/slow' => (string) delay(1.5),
                '/silent' => new ReadableIterableStream(($kept[] = new Queue())->iterate()),
                '/keep' => '',
            });
        }, streamTimeout: 1);
        $stalls = [
            '' => [],
            'GET /' => [408],
            substr(self::put('ab', '/read'), 0, -1) => [408],
            self::put('', '/slow') => [200],
            self::put('', '/silent') => [200],
            self::put(str_repeat('a', 100_000), '/keep') . self::GET => [200],
        ];
        $sockets = array_map(fn (string $bytes) => self::dial($server, $bytes), array_keys($stalls));
        array_map(self::assertStatuses(...), $stalls, array_map(self::readToEnd(...), $sockets));
        $this->assertNoted();
    }

    /** @dataProvider protocols */
    public function testCurlNegotiates(string $options, bool $tls, string $expected): void
    {
        $certificate = $tls ? new SelfSignedCertificate() : null;
        $server = $this->serve(
            fn (Request $request) => new Response(
                body: "{$request->getUri()->getScheme()} {$request->getProtocolVersion()}",
            ),
            $certificate?->bindContext(),
            allowHttp2Upgrade: true,
        );
        $url = ($tls ? 'https' : 'http') . '://' . $server->getServers()[0]->getAddress();
        $curl = Process::start("curl -sS --insecure $options $url", environment: ['PATH' => getenv('PATH')]);
        $output = buffer($curl->getStdout());
        $this->assertNoted();
        self::assertSame($expected, $output, buffer($curl->getStderr()));
        $curl->join();
    }

    public static function protocols(): array
    {
        return [
            ['--http1.1', true, 'https 1.1'],
            ['--http2', true, 'https 2'],
            ['--http2', false, 'http 2'],
            ['--http2-prior-knowledge', false, 'http 2'],
            ['--http1.0', false, 'http 1.0'],
        ];
    }
}
