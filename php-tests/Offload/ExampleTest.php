<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use PDO;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;

/** Both tests lock the database, so that a query blocks for exactly as long as they like. */
final class ExampleTest extends OffloadTestCase
{
    private const EXAMPLES = __DIR__ . '/../../examples';

    public function testTheLoopRunsWhileAWorkerHashesAndQueries(): void
    {
        $php = $this->script(<<<'PHP'
            require $argv[1];
            $path = getenv('FLAGS') . '/accounts.sqlite';
            $lock = new PDO("sqlite:$path");
            $lock->exec('BEGIN EXCLUSIVE');
            $registered = Amp\async(Accounts\register(...), $path, 'ada', 'secret');
            Amp\delay(0.05);
            show(fn () => $registered->isComplete());
            $lock->exec('COMMIT');
            show(fn () => [$registered->await(), Accounts\register($path, 'ada', 'other')]);
            show(fn () => [Accounts\verify($path, 'ada', 'secret'), Accounts\verify($path, 'bob', 'secret')]);
            PHP)->arguments(self::EXAMPLES . '/lib/accounts.php');

        self::assertPrints("false\n[true,false]\n[true,false]", $php);
    }

    public function testTheServerAnswersWhileAWorkerHashesAndQueries(): void
    {
        $autoloader = getenv('VOLTAIC_HTTP_AUTOLOAD')
            ?: self::markTestSkipped('Set VOLTAIC_HTTP_AUTOLOAD to an autoloader that has amphp/http-server');
        $database = "{$this->directory->path}/accounts.sqlite";
        $server = $this->withPool(Php::file(self::EXAMPLES . '/http-server.php', '0', $database))
            ->withoutComposer()->env(['AUTOLOAD' => $autoloader])->start();
        $server->waitUntil(fn (Process $server) => str_ends_with($server->stdout(), "\n"));
        $address = 'tcp://' . trim(explode('//', $server->stdout())[1]);
        $send = static function (string $path, string $body = '') use ($address) {
            $client = stream_socket_client($address);
            $headers = "Host: localhost\r\nConnection: close\r\nContent-Length: " . strlen($body);
            fwrite($client, "POST $path HTTP/1.1\r\n$headers\r\n\r\n$body");

            return $client;
        };

        $lock = new PDO("sqlite:$database");
        $lock->exec('BEGIN EXCLUSIVE');
        $registration = $send('/register', 'name=ada&password=secret');
        for ($i = 0; $i < 20; $i++) {
            self::assertStringStartsWith('HTTP/1.1 200', fgets($send('/ping')));
        }
        $lock->exec('COMMIT');
        self::assertStringStartsWith('HTTP/1.1 201', fgets($registration));
        self::assertStringStartsWith('HTTP/1.1 200', fgets($send('/login', 'name=ada&password=secret')));
        self::assertStringStartsWith('HTTP/1.1 401', fgets($send('/login', 'name=ada&password=guess')));
        self::assertStringStartsWith('HTTP/1.1 400', fgets($send('/login', 'name[]=ada')));
        self::assertStringContainsString('oxphp_async_tasks_failed_total 0', stream_get_contents($send('/metrics')));
        $server->terminate();
        self::assertSame('', $server->wait(SIGTERM)->stderr);
    }
}
