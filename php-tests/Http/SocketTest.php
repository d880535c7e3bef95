<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Amp\Future;
use Revolt\EventLoop;
use Voltaic\Internal\HttpConnection;
use Voltaic\Internal\HttpException;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** A connection on a real stream: waiting, time limits, back-pressure and clients that go away. */
class SocketTest extends TestCase
{
    private const GET = "GET / HTTP/1.1\r\nHost: a\r\n\r\n";

    /** @var resource */
    private $client;
    /** @var resource */
    private $server;

    private function connect(string $sent, ?float $timeout = null): HttpConnection
    {
        [$this->client, $this->server] = self::socketPair();
        fwrite($this->client, $sent);
        return new HttpConnection($this->server, $timeout ?? Environment::seconds(10), 1024, 1 << 30, false);
    }

    /** @param Future<mixed> $writing */
    private function receiveUntil(Future $writing): string
    {
        for ($bytes = ''; !$writing->isComplete(); delay(0)) {
            $bytes .= stream_get_contents($this->client);
        }
        return $bytes . stream_get_contents($this->client);
    }

    public function testIdleConnectionTimesOutWithoutAnError(): void
    {
        self::assertNull($this->connect("\r\n", 0.01)->readRequest());
    }

    public function testTricklingDoesNotExtendTheTimeForAHead(): void
    {
        $connection = $this->connect("GET / HTTP/1.1\r\nA: ", 0.03);
        $trickle = EventLoop::repeat(0.005, function (): void {
            fwrite($this->client, 'a');
        });
        $timeout = self::assertThrows(HttpException::class, 'Timeout', $connection->readRequest(...));
        self::assertSame(408, $timeout->getCode());
        EventLoop::cancel($trickle);
    }

    public function testStalledBodyTimesOut(): void
    {
        $connection = $this->connect("PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\na", 0.01);
        $connection->readRequest();
        self::assertSame('a', $connection->readBody());
        self::assertThrows(HttpException::class, 'Timeout', $connection->readBody(...));
    }

    public function testClientIsNotBlamedForAStalledProcess(): void
    {
        // After a first request, the connection waits before it reads or looks at the clock.
        $connection = $this->connect(self::GET . 'GET /next HTTP/1.1', 0.05);
        $connection->readRequest();
        $connection->respond(200, 'OK', [], '');
        EventLoop::queue(function (): void {
            usleep(60_000);
            fwrite($this->client, "\r\nHost: a\r\n\r\n");
        });
        self::assertSame('/next', $connection->readRequest()->target);
    }

    public function testHandlersTimeIsNotLimited(): void
    {
        $connection = $this->connect(self::GET, 0.005);
        $connection->readRequest();
        delay(0.02);
        self::assertTrue($connection->respond(200, 'OK', [], 'late'));
    }

    public function testClientThatDoesNotReadTimesOut(): void
    {
        $connection = $this->connect(self::GET . self::GET, 0.01);
        $connection->readRequest();
        self::assertFalse($connection->respond(200, 'OK', [], str_repeat('a', 1 << 22)));
        self::assertNull($connection->readRequest());
    }

    public function testLargeBodyIsSentWithoutACopy(): void
    {
        $connection = $this->connect(self::GET);
        $connection->readRequest();
        $body = random_bytes(1 << 22);
        $before = memory_get_usage();
        $writing = async($connection->respond(...), 200, 'OK', [], $body);
        delay(0);
        self::assertFalse($writing->isComplete());
        self::assertLessThan(1 << 19, memory_get_usage() - $before);
        self::assertTrue(str_ends_with($this->receiveUntil($writing), "\r\n\r\n$body"));
        self::assertTrue($writing->await());
    }

    /** @dataProvider chunkSizes */
    public function testStreamedBodyWaitsForTheClient(int $size): void
    {
        $connection = $this->connect(self::GET);
        $connection->readRequest();
        [$chunks, $written] = [str_split(random_bytes(1 << 21), $size), 0];
        $writing = async(function () use ($connection, $chunks, &$written): void {
            $connection->beginResponse(200, 'OK', [], null);
            foreach ($chunks as $chunk) {
                $connection->writeBody($chunk);
                $written += strlen($chunk);
            }
            $connection->endResponse([]);
        });
        delay(0.005);
        self::assertLessThan(1 << 20, $written);
        $expected = implode(array_map(fn (string $chunk) => dechex(strlen($chunk)) . "\r\n$chunk\r\n", $chunks));
        self::assertTrue(str_ends_with($this->receiveUntil($writing), "\r\n\r\n{$expected}0\r\n\r\n"));
    }

    public static function chunkSizes(): array
    {
        return [[1000], [100_000]];
    }

    public function testStreamedBytesLeaveWhenTheSourceWaits(): void
    {
        $connection = $this->connect(self::GET);
        $connection->readRequest();
        $connection->beginResponse(200, 'OK', [], null);
        $connection->writeBody('a');
        delay(0.002);
        self::assertStringEndsWith("\r\n\r\n1\r\na\r\n", fread($this->client, 1000));
        $connection->writeBody('b');
        self::assertSame("1\r\nb\r\n", fread($this->client, 1000), 'Later bytes need no turn of the loop');
    }

    public function testNothingIsReadAheadOfTheHandler(): void
    {
        $connection = $this->connect("PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 99999999\r\n\r\n");
        $connection->readRequest();
        while (fwrite($this->client, str_repeat('a', 8192)) > 0);
        delay(0.002);
        self::assertSame(0, fwrite($this->client, 'a'));
        self::assertLessThanOrEqual(65536, strlen($connection->readBody()));
    }

    public function testClientThatHasGoneRaisesNoWarning(): void
    {
        $connection = $this->connect(self::GET);
        $connection->readRequest();
        $writing = async($connection->respond(...), 200, 'OK', [], str_repeat('a', 1 << 22));
        delay(0);
        fclose($this->client);
        self::assertFalse($writing->await());
    }

    public function testHalfClosedClientGetsItsResponses(): void
    {
        $connection = $this->connect(self::GET . self::GET);
        stream_socket_shutdown($this->client, STREAM_SHUT_WR);
        while ($connection->readRequest()) {
            $connection->respond(200, 'OK', [], '');
        }
        self::assertSame(2, substr_count(fread($this->client, 1000), '200 OK'));
    }

    public function testStopEndsTheWaitForARequest(): void
    {
        $idle = $this->connect('');
        EventLoop::defer(fn () => $idle->stop());
        self::assertNull($idle->readRequest());

        $begun = $this->connect('GET /');
        EventLoop::defer(fn () => $begun->stop());
        self::assertSame(503, self::assertThrows(HttpException::class, '', $begun->readRequest(...))->getCode());
    }

    public function testStopLetsTheCurrentRequestFinish(): void
    {
        $connection = $this->connect("PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\n");
        $connection->readRequest();
        EventLoop::defer(function () use ($connection): void {
            $connection->stop();
            fwrite($this->client, 'a' . self::GET);
        });
        self::assertSame('a', $connection->readBody());
        $connection->respond(200, 'OK', [], '');
        self::assertStringContainsString("connection: close\r\n", fread($this->client, 1000));
        self::assertNull($connection->readRequest());
    }

    public function testLingeringDiscardsInputUntilTheClientCloses(): void
    {
        $connection = $this->connect("bad\r\n\r\n");
        self::assertThrows(HttpException::class, 'request line', $connection->readRequest(...));
        fwrite($this->client, str_repeat('a', 100_000));
        stream_socket_shutdown($this->client, STREAM_SHUT_WR);
        $connection->linger(Environment::seconds(10));
        self::assertSame(['', ''], [$connection->detach(), fread($this->server, 1)]);
    }

    public function testDetachingEndsWaitsAndLeavesNothingBehind(): void
    {
        $connection = $this->connect("PUT / HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\n");
        $connection->readRequest();
        $reading = async($connection->readBody(...));
        $writing = async($connection->respond(...), 200, 'OK', [], str_repeat('a', 1 << 22));
        delay(0);
        self::assertThrows(\Error::class, 'another such call', $connection->readBody(...));
        self::assertThrows(\Error::class, 'another such call', $connection->abortResponse(...));
        $connection->detach();
        self::assertFalse($writing->await());
        self::assertThrows(HttpException::class, 'disconnected', $reading->await(...));
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testStreamClosedUnderneathEndsTheConnection(): void
    {
        $connection = $this->connect(self::GET);
        $connection->readRequest();
        fclose($this->server);
        self::assertFalse($connection->beginResponse(200, 'OK', [], null));
    }
}
