<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pdo;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\Server;

/** @group servers */
final class ExampleTest extends TestCase
{
    /**
     * @testWith ["mysql"]
     *           ["pgsql"]
     */
    public function testTheServiceSurvivesARestartOfItsDatabase(string $driver): void
    {
        extension_loaded("pdo_$driver") || self::markTestSkipped("This PHP has no pdo_$driver");
        Server::isInstalled($driver) || self::markTestSkipped("There is no $driver server");
        $database = new Server($driver);
        $service = Php::file(__DIR__ . '/../../examples/orders-service.php')->withoutComposer()->timeout(120)
            ->arguments($database->dsn(), '0')->start();
        $service->waitUntil(fn (Process $it) => str_ends_with($it->stdout(), "\n"));
        $client = stream_socket_client('tcp://' . trim(substr($service->stdout(), strlen('Listening on '))));
        $order = fn (): string => fwrite($client, "apples\n") ? trim(fgets($client)) : '';
        $orderWhile = function (string $prefix) use ($order): string {
            for ($tries = 0; str_starts_with($answer = $order(), $prefix) && $tries < 1000; $tries++) {
                usleep(20_000);
            }
            return $answer;
        };
        self::assertSame('Stored as order 1', $order());

        $database->kill();
        self::assertSame('Perhaps not stored: the database failed', $order());
        self::assertSame('Not stored: try again later', $orderWhile('Perhaps'));

        $database->start();
        self::assertStringStartsWith('Stored as order', $orderWhile('Not stored'));
        self::assertStringStartsWith('Stored as order', $order());
        self::assertSame('', $service->stderr());
    }
}
