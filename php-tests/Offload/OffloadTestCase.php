<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TemporaryDirectory;

/** A pool reads its settings once per process, so each test runs a script of its own. */
abstract class OffloadTestCase extends TestCase
{
    protected const HELPERS = __DIR__ . '/fixtures/helpers.php';

    protected TemporaryDirectory $directory;

    protected function setUp(): void
    {
        Environment::isNative() || self::markTestSkipped('The originals cannot offload');
        $this->directory = new TemporaryDirectory();
    }

    protected function tearDown(): void
    {
        unset($this->directory);
    }

    /** The code can use fixtures/helpers.php, and finds this test's directory in the variable FLAGS. */
    protected function script(string $code, int $workers = 2): Php
    {
        return $this->withPool(Php::code('require ' . var_export(self::HELPERS, true) . "; $code"), $workers);
    }

    /** The grace period is so long that no task is stranded merely because it has lost its core. */
    protected function withPool(Php $php, int $workers = 2): Php
    {
        return $php->env([
            'ASYNC_WORKERS' => (string) $workers,
            'ASYNC_GRACE_MS' => '20000',
            'FLAGS' => $this->directory->path,
        ]);
    }

    /** The tracing JIT of these PHPs leaves some loops no point to throw at until half of the grace period is over. */
    protected static function mayInterruptLate(array $ini): bool
    {
        return PHP_VERSION_ID >= 80400 && ($ini['opcache.jit'] ?? '') === 'tracing';
    }

    /** EXPECTED may hold the placeholders of assertStringMatchesFormat(). */
    protected static function assertPrints(string $expected, Php $php): void
    {
        self::assertStringMatchesFormat($expected, rtrim($php->output(), "\n"));
    }

    protected static function needProcesses(): void
    {
        PHP_ZTS && self::markTestSkipped('The workers are threads');
    }
}
