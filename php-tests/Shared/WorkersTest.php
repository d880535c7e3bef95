<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Voltaic\Tests\Support\Php;

/** On threads under a thread-safe PHP, and on processes otherwise. Each script checks its own invariants. */
final class WorkersTest extends SharedTestCase
{
    /** @dataProvider scripts */
    public function testScript(string $path): void
    {
        if (PHP_ZTS && str_contains(basename($path), 'kill')) {
            self::markTestSkipped('A thread cannot be killed');
        }
        $script = Php::file($path)->env(['ASYNC_WORKERS' => '3', 'ASYNC_GRACE_MS' => '20000'])->timeout(60);
        self::assertSame('ok', $script->output());
    }

    public static function scripts(): iterable
    {
        foreach (glob(__DIR__ . '/scripts/*-*.php') as $path) {
            yield basename($path, '.php') => [$path];
        }
    }

    public function testTheExample(): void
    {
        $example = Php::file(__DIR__ . '/../../examples/producer-consumer.php')->env(['ASYNC_WORKERS' => '2']);
        self::assertSame("1229 primes below 10000, the largest 9973\n", $example->output());
    }
}
