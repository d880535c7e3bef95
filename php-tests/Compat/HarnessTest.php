<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use PHPUnit\Framework\AssertionFailedError;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

/** The other tests prove nothing unless children run on the right implementation and their faults are noticed. */
final class HarnessTest extends TestCase
{
    private const IMPLEMENTATION = 'echo (new ReflectionClass(Amp\Future::class))->isInternal() ? "C" : "PHP";';

    public function testChildrenRunOnWhatTheSuiteRunsOn(): void
    {
        $expected = Environment::isNative() ? 'C' : 'PHP';
        self::assertSame($expected, Php::code(self::IMPLEMENTATION)->output());
        $fpm = new Fpm();
        self::assertSame($expected, $fpm->code(self::IMPLEMENTATION));
        $fpm->stop();
    }

    /** @dataProvider faults */
    public function testFaultOfAChildFailsTheTest(string $code, float $timeout, string $message): void
    {
        self::assertThrows(AssertionFailedError::class, $message, Php::code($code)->timeout($timeout)->run(...));
    }

    public static function faults(): iterable
    {
        yield 'signal' => ['posix_kill(getmypid(), SIGUSR1); sleep(9);', 30, 'died of signal'];
        yield 'timeout' => ['sleep(60);', 0.05, 'was killed'];
        yield 'leak' => ['fwrite(STDERR, "=== Total 1 memory leaks detected ===");', 30, 'memory checker'];
    }
}
