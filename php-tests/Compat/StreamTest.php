<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\DeferredFuture;
use Amp\Socket;
use Amp\TimeoutCancellation;
use Revolt\EventLoop;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\SelfSignedCertificate;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;

/** What select() gets right by nature and an epoll loop must take care of. */
final class StreamTest extends TestCase
{
    public function testWatchedStreamCanLendItsTlsSession(): void
    {
        $certificate = new SelfSignedCertificate();
        $server = Socket\listen('127.0.0.1:0', $certificate->bindContext());
        $accepting = async(static function () use ($server): Socket\Socket {
            $client = $server->accept();
            $client->setupTls();
            return $client;
        });
        $first = Socket\connectTls((string) $server->getAddress(), $certificate->connectContext());
        $peer = $accepting->await();
        $reading = async($first->read(...));
        delay(0);

        $second = stream_socket_client("tcp://{$server->getAddress()}");
        stream_set_blocking($second, false);
        $method = STREAM_CRYPTO_METHOD_TLS_CLIENT;
        self::assertSame(0, stream_socket_enable_crypto($second, true, $method, $first->getResource()));
        $peer->write('still watched');
        self::assertSame('still watched', $reading->await());
    }

    public function testReadinessIsLevelTriggeredForEveryWatcher(): void
    {
        [$socket, $peer] = self::socketPair();
        fwrite($peer, 'x');
        EventLoop::onReadable($socket, $this->noting('first'));
        EventLoop::onReadable($socket, $this->noting('second'));
        delay(0);
        delay(0);
        $this->assertNoted('first', 'second', 'first', 'second');
        fread($socket, 1);
        delay(0);
        $this->assertNoted();
    }

    public function testBufferFilledWhileTheWatcherWasDisabled(): void
    {
        [$socket, $peer] = self::socketPair();
        $id = $this->readInto($socket);
        delay(0);
        EventLoop::disable($id);
        fwrite($peer, "one\ntwo");
        fgets($socket);
        delay(0);
        EventLoop::enable($id);
        delay(0);
        $this->assertNoted('two');
    }

    /** @dataProvider readBuffers */
    public function testDecryptedDataCountsAsReadable(int $readBuffer): void
    {
        $certificate = new SelfSignedCertificate();
        $server = Socket\listen('127.0.0.1:0', $certificate->bindContext());
        $connecting = async(Socket\connectTls(...), $server->getAddress(), $certificate->connectContext());
        $accepted = $server->accept();
        $accepted->setupTls();
        $client = $connecting->await();
        $stream = $accepted->getResource();
        stream_set_read_buffer($stream, $readBuffer);
        $client->write(str_repeat('x', 16000)); // One record: the first read empties the socket.

        $left = 16000;
        $done = new DeferredFuture();
        EventLoop::onReadable($stream, function () use ($stream, &$left, $done): void {
            ($left -= strlen(fread($stream, 1000))) === 0 && $done->complete();
        });
        $done->getFuture()->await(new TimeoutCancellation(Environment::seconds(5)));
        self::assertSame(0, $left);
    }

    public static function readBuffers(): array
    {
        return ["in OpenSSL's buffer" => [0], "in PHP's too" => [8192]];
    }

    /** @dataProvider endings */
    public function testDescriptorNumberIsReusedWithinOneTick(\Closure $end): void
    {
        for ($round = 0; $round < 3; $round++) {
            [$socket, $peer] = self::socketPair();
            $id = $this->readInto($socket);
            fwrite($peer, "round $round");
            delay(0);
            $end($id, $socket);
            fclose($peer);
        }
        $this->assertNoted('round 0', 'round 1', 'round 2');
    }

    public static function endings(): iterable
    {
        yield 'cancel, close' => [fn (string $id, $socket) => [EventLoop::cancel($id), fclose($socket)]];
        yield 'close, cancel' => [fn (string $id, $socket) => [fclose($socket), EventLoop::cancel($id)]];
        yield 'disable, close' => [fn (string $id, $socket) => [EventLoop::disable($id), fclose($socket)]];
    }

    public function testClosedDescriptorWithALiveDuplicateWakesNobody(): void
    {
        self::assertSame('fresh', Php::code('
            use Revolt\EventLoop;
            $pair = fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            [$old, $oldPeer] = $pair();
            $holder = proc_open(["cat"], [0 => ["pipe", "r"], 9 => $old], $pipes);
            $id = EventLoop::onReadable($old, fn () => print "stale");
            Amp\delay(0);
            fclose($old);
            EventLoop::cancel($id);
            [$new, $newPeer] = $pair();
            stream_set_blocking($new, false);
            EventLoop::onReadable($new, function () use ($new) { echo fread($new, 9) ?: "false wake-up"; });
            fwrite($oldPeer, "x");
            Amp\delay(0.005);
            fwrite($newPeer, "fresh");
            Amp\delay(0);')->output());
    }

    public function testTwoStreamsOverOneDescriptor(): void
    {
        socket_create_pair(AF_UNIX, SOCK_STREAM, 0, $pair);
        $first = socket_export_stream($pair[0]);
        $imported = socket_import_stream($first);
        $ids = [
            EventLoop::onWritable($first, $this->noting('first')),
            EventLoop::onWritable(socket_export_stream($imported), $this->noting('second')),
        ];
        delay(0);
        EventLoop::cancel($ids[0]);
        delay(0);
        $this->assertNoted('first', 'second', 'second');
    }

    public function testErrorOfAClosedStreamBypassesTheHandler(): void
    {
        [$socket, $peer] = self::socketPair();
        EventLoop::setErrorHandler($this->note(...));
        $id = $this->readInto($socket);
        delay(0);
        fclose($socket);
        try {
            delay(0);
        } catch (\Error) {
            $this->note('thrown');
        }
        EventLoop::cancel($id);
        delay(0);
        $this->assertNoted('thrown');
    }

    public function testWatcherKeepsItsStreamOpen(): void
    {
        [$socket, $peer] = self::socketPair();
        $id = $this->readInto($socket);
        unset($socket);
        delay(0);
        self::assertFalse(feof($peer));
        EventLoop::cancel($id);
        self::assertTrue(feof($peer));
    }

    public function testDevicesAndPipesAtTheirEndAreReadable(): void
    {
        $this->readInto(fopen('/dev/null', 'r'));
        delay(0);
        $this->assertNoted('');
        EventLoop::cancel('a');
        $suspension = EventLoop::getSuspension();
        EventLoop::onReadable(popen('true', 'r'), fn (string $id, $pipe) => $suspension->resume(fread($pipe, 1)));
        self::assertSame('', $suspension->suspend());
    }

    public function testRemovingTheLastSignalWatcherUnblocksTheSignal(): void
    {
        self::assertSame('[]', Php::code('
            $id = Revolt\EventLoop::onSignal(SIGUSR1, fn () => null);
            Amp\delay(0);
            pcntl_sigprocmask(SIG_SETMASK, [SIGUSR1]);
            Revolt\EventLoop::cancel($id);
            pcntl_sigprocmask(SIG_BLOCK, [SIGUSR2], $blocked);
            echo json_encode($blocked);')->output());
    }

    public function testRemovingTheLastSignalWatcherRestoresTheDefaultAction(): void
    {
        $result = Php::code('
            use Revolt\EventLoop;
            pcntl_signal(SIGUSR1, SIG_IGN);
            $ids = [EventLoop::onSignal(SIGUSR1, fn () => null), EventLoop::onSignal(SIGUSR1, fn () => null)];
            foreach ($ids as $id) {
                Amp\delay(0);
                EventLoop::cancel($id);
                posix_kill(getmypid(), SIGUSR1);
                echo "survived";
            }')->start()->wait(SIGUSR1);
        self::assertSame(['survived', 128 + SIGUSR1], [$result->stdout, $result->exitCode]);
    }

    private function readInto($stream): string
    {
        return EventLoop::onReadable($stream, fn () => $this->note(fread($stream, 100)));
    }
}
