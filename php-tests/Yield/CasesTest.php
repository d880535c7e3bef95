<?php

declare(strict_types=1);

namespace Voltaic\Tests\Yield;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\CaseFile;
use Voltaic\Tests\Support\Server;

/**
 * Runs the programs in cases/, and in servers/ those that need a database. A line "// needs: a b" names the extensions
 * without which one is skipped. With a line "// servers: a b" it runs once for each, and finds it in the environment.
 */
final class CasesTest extends TestCase
{
    public static function cases(): iterable
    {
        return CaseFile::in(__DIR__ . '/cases');
    }

    public static function slowCases(): iterable
    {
        return CaseFile::in(__DIR__ . '/cases/slow');
    }

    public static function serverCases(): iterable
    {
        foreach (CaseFile::in(__DIR__ . '/servers') as $name => [$path]) {
            foreach (self::words($path, 'servers') as $kind) {
                yield "$name on $kind" => [$path, $kind];
            }
        }
    }

    /** @dataProvider cases */
    public function testCase(string $path): void
    {
        self::needExtensions(self::words($path, 'needs'));
        CaseFile::assertPasses($path);
    }

    /**
     * @dataProvider slowCases
     * @group slow
     */
    public function testSlowCase(string $path): void
    {
        $this->testCase($path);
    }

    /**
     * @dataProvider serverCases
     * @group servers
     */
    public function testServerCase(string $path, string $kind): void
    {
        self::needExtensions(str_replace('pdo_*', "pdo_$kind", self::words($path, 'needs')));
        $server = Server::shared($kind);
        $hasDsn = in_array($kind, [Server::MYSQL, Server::POSTGRES], true);
        $environment = ['SERVER_PORT' => "$server->port", 'SERVER_DSN' => $hasDsn ? $server->dsn() : null];
        CaseFile::assertPasses($path, CaseFile::program($path)->env($environment));
    }

    /** @return list<string> */
    private static function words(string $path, string $label): array
    {
        return preg_match("~^// $label: (.*)~m", file_get_contents($path), $line) ? explode(' ', $line[1]) : [];
    }

    private static function needExtensions(array $names): void
    {
        foreach ($names as $name) {
            extension_loaded($name) || self::markTestSkipped("This PHP has no $name");
        }
    }
}
