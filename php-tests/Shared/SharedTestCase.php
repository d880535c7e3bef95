<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\Flag;
use OxPHP\Shared\Registry;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

/** Also checks that each test frees every Shared object and byte that it made. */
abstract class SharedTestCase extends TestCase
{
    private const IMPORTS = 'use OxPHP\Shared\{Atomic, Channel, Counter, Flag, Map, Mutex, Once, Pool, Registry};';

    protected function runTest(): mixed
    {
        Registry::flag('warm-up', fn () => new Flag()); // The table of names stays once it exists.
        Registry::remove('warm-up');
        $before = [Registry::count(), Registry::memoryUsage()];
        $result = parent::runTest();
        self::resetLoop();
        self::assertSame($before, [Registry::count(), Registry::memoryUsage()], 'objects and bytes');
        return $result;
    }

    /** The code, with the Shared classes imported. */
    protected static function source(string $code): string
    {
        return self::IMPORTS . $code;
    }

    protected static function child(string $code, int $workers = 0): Php
    {
        return Php::code(self::source($code))->env(['ASYNC_WORKERS' => (string) $workers]);
    }
}
