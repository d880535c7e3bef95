<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pdo;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\CaseFile;
use Voltaic\Tests\Support\Server;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Runs each program in cases/ once for every driver on its "// drivers:" line. */
final class CasesTest extends TestCase
{
    public static function sqliteCases(): iterable
    {
        return self::casesFor('sqlite');
    }

    public static function serverCases(): iterable
    {
        yield from self::casesFor(Server::MYSQL);
        yield from self::casesFor(Server::POSTGRES);
    }

    /** @dataProvider sqliteCases */
    public function testOnSqlite(string $path): void
    {
        extension_loaded('pdo_sqlite') || self::markTestSkipped('This PHP has no pdo_sqlite');
        $directory = new TemporaryDirectory();
        CaseFile::assertPasses($path, CaseFile::program($path)->env(['SERVER_DSN' => "sqlite:$directory->path/db"]));
    }

    /**
     * @dataProvider serverCases
     * @group servers
     */
    public function testOnServer(string $path, string $driver): void
    {
        extension_loaded("pdo_$driver") || self::markTestSkipped("This PHP has no pdo_$driver");
        $server = Server::shared($driver);
        $environment = ['SERVER_DSN' => $server->dsn(), 'SERVER_PORT' => "$server->port"];
        CaseFile::assertPasses($path, CaseFile::program($path)->env($environment));
    }

    private static function casesFor(string $driver): iterable
    {
        foreach (CaseFile::in(__DIR__ . '/cases') as $name => [$path]) {
            if (preg_match("~^// drivers:.* $driver\b~m", file_get_contents($path))) {
                yield "$name on $driver" => [$path, $driver];
            }
        }
    }
}
