<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Amp\ByteStream;
use Amp\Process\Process;
use Amp\Socket;
use Voltaic\Internal\HttpConnection;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\SelfSignedCertificate;
use Voltaic\Tests\Support\TemporaryDirectory;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;

/** curl and wrk against a server that echoes each request's body, or else its target. */
final class ClientsTest extends TestCase
{
    private int $connections = 0;
    private int $requests = 0;

    private function serve(Socket\ResourceSocket $socket): void
    {
        $this->connections++;
        $socket->isTlsConfigurationAvailable() && $socket->setupTls();
        $connection = new HttpConnection($socket->getResource(), Environment::seconds(10), 4096, 1 << 24, false);
        while ($request = $connection->readRequest()) {
            $this->requests++;
            if ($request->body !== null) {
                $connection->respond(200, 'OK', [], $request->body ?: $request->target);
                continue;
            }
            $connection->beginResponse(200, 'OK', [], null);
            while (($piece = $connection->readBody()) !== null) {
                $connection->writeBody($piece);
            }
            $connection->endResponse([]);
        }
        $connection->detach();
        $socket->close();
    }

    /** Runs a command in which URL stands for the server. */
    private function visit(string $command, bool $tls = false): string
    {
        $certificate = $tls ? new SelfSignedCertificate() : null;
        $server = Socket\listen('127.0.0.1:0', $certificate?->bindContext());
        $accepting = async(function () use ($server): array {
            for ($serving = []; $socket = $server->accept();) {
                $serving[] = async($this->serve(...), $socket);
            }
            return $serving;
        });
        $url = ($tls ? 'https' : 'http') . "://{$server->getAddress()}";
        $process = Process::start(str_replace('URL', $url, $command), environment: ['PATH' => getenv('PATH')]);
        $output = ByteStream\buffer($process->getStdout());
        self::assertSame(0, $process->join(), ByteStream\buffer($process->getStderr()));
        $server->close();
        \Amp\Future\await($accepting->await());
        return $output;
    }

    public function testCurlReusesItsConnection(): void
    {
        self::assertSame('/a/b?q=éform', $this->visit('curl -sS URL/a URL/b?q=é --next -d form URL'));
        self::assertSame([1, 3], [$this->connections, $this->requests]);
    }

    /** @dataProvider uploads */
    public function testCurlGetsItsUploadBack(string $options, bool $tls): void
    {
        $directory = new TemporaryDirectory();
        $file = $directory->write('upload', $bytes = random_bytes(1_500_000));
        self::assertSame(md5($bytes), md5($this->visit("curl -sS $options -T $file URL/", $tls)));
    }

    public static function uploads(): array
    {
        return [
            'with a length' => ['-H "Expect: 100-continue"', false],
            'in chunks' => ['-H "Transfer-Encoding: chunked"', false],
            'as HTTP/1.0' => ['--http1.0', false],
            'over TLS' => ['--insecure', true],
        ];
    }

    /** @group slow */
    public function testWrkMeetsNoErrors(): void
    {
        $report = $this->visit('wrk --threads 1 --connections 20 --duration 2s --timeout 60s URL/');
        self::assertDoesNotMatchRegularExpression('/Socket errors|Non-2xx/', $report);
        self::assertSame(1, preg_match('/([1-9]\d*) requests in/', $report, $match), $report);
        self::assertEqualsWithDelta((int) $match[1], $this->requests, 20);
    }
}
