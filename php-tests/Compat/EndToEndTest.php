<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\Cancellation;
use Amp\CancelledException;
use Amp\DeferredCancellation;
use Amp\Future;
use Amp\Socket;
use Amp\TimeoutCancellation;
use Amp\TimeoutException;
use Revolt\EventLoop;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\SelfSignedCertificate;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;

/** Real libraries talking to each other over TLS on loopback. */
final class EndToEndTest extends TestCase
{
    public function testSocketClientAgainstServer(): void
    {
        $certificate = new SelfSignedCertificate();
        $server = Socket\listen('127.0.0.1:0', $certificate->bindContext());
        $echo = async(function () use ($server): array {
            for ($handlers = []; $client = $server->accept();) {
                $handlers[] = async(function () use ($client): int {
                    $client->setupTls();
                    return \Amp\ByteStream\pipe($client, $client);
                });
            }
            return Future\await($handlers);
        });
        $talk = function () use ($server, $certificate): void {
            $socket = Socket\connectTls($server->getAddress(), $certificate->connectContext());
            $read = function (Cancellation $token) use ($socket): void {
                while ($socket->read($token) === '') {
                    continue; // A session ticket.
                }
            };
            $late = self::assertThrows(CancelledException::class, '', fn () => $read(new TimeoutCancellation(0.01)));
            self::assertInstanceOf(TimeoutException::class, $late->getPrevious());
            $source = new DeferredCancellation();
            EventLoop::queue($source->cancel(...));
            self::assertThrows(CancelledException::class, '', fn () => $read($source->getCancellation()));

            $writing = async($socket->write(...), $sent = random_bytes(300_000));
            for ($received = ''; strlen($received) < strlen($sent);) {
                $received .= $socket->read(new TimeoutCancellation(Environment::seconds(20)), 5000);
            }
            $writing->await();
            $socket->close();
            self::assertSame(md5($sent), md5($received));
        };
        Future\await([async($talk), async($talk), async($talk)]);
        $server->close();
        self::assertSame([300_000, 300_000, 300_000], array_values($echo->await()));
    }

    public function testHttpClientAgainstServer(): void
    {
        $autoloader = getenv('VOLTAIC_HTTP_AUTOLOAD') ?: self::markTestSkipped(
            'Set VOLTAIC_HTTP_AUTOLOAD to an autoloader that has amphp/http-server and amphp/http-client',
        );
        $certificate = new SelfSignedCertificate();
        $output = Php::file(__DIR__ . '/scripts/http.php', $certificate->path, (string) Environment::seconds(20))
            // Older releases of those libraries raise deprecations from PHP 8.4 on.
            ->ini(['auto_prepend_file' => $autoloader, 'error_reporting' => E_ALL & ~E_DEPRECATED & ~E_USER_DEPRECATED])
            ->output();
        $outcomes = 'echoed 10, Amp\TimeoutException, Amp\CancelledException, echoed 10';
        self::assertSame("HTTP/1.1: $outcomes\nHTTP/2: $outcomes\nstopped\n", $output);
    }
}
