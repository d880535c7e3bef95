<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use PHPUnit\Framework\Assert;

/**
 * A whole program, NAME.php, that must exit with 0 and print NAME.out. It runs without Composer and with two workers.
 * Its "// options:" line holds -d settings, and its "// environment:" line variables.
 */
final class CaseFile
{
    /** A data provider: the path of each case in a directory. */
    public static function in(string $directory): iterable
    {
        foreach (glob("$directory/*.php") as $path) {
            yield basename($path, '.php') => [$path];
        }
    }

    public static function program(string $path): Php
    {
        return Php::file($path)->withoutComposer()->timeout(40)
            ->ini(self::assignments($path, 'options') + ['display_errors' => 'stderr'])
            ->env(self::assignments($path, 'environment') + [
                'ASYNC_WORKERS' => '2',
                'AUTOLOAD' => realpath(Environment::AUTOLOADER),
            ]);
    }

    public static function assertPasses(string $path, ?Php $program = null): void
    {
        $result = ($program ?? self::program($path))->run();
        Assert::assertStringEqualsFile(substr($path, 0, -3) . 'out', $result->stdout, "$result");
        Assert::assertSame(0, $result->exitCode, "$result");
    }

    /** @return array<string, string> */
    private static function assignments(string $path, string $label): array
    {
        preg_match("~^// $label: (.*)~m", file_get_contents($path), $line);
        preg_match_all('/([\w.]+)=(\S*)/', $line[1] ?? '', $pairs);
        return array_combine($pairs[1], $pairs[2]);
    }
}
