<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Amp\Future;
use Revolt\EventLoop;
use Voltaic\NativeDriver;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

final class ReflectionTest extends TestCase
{
    public function testApiIsThatOfTheOriginals(): void
    {
        $describe = fn () => Php::file(__DIR__ . '/scripts/describe-api.php');
        $expected = $describe()->onOriginals()->output();
        self::assertStringContainsString('Amp\Future: public await(?Amp\Cancellation $cancellation = null)', $expected);
        self::assertSame($expected, $describe()->output());
    }

    public function testEveryPublicClassIsNative(): void
    {
        preg_match_all('/^(\S+): \{/m', Php::file(__DIR__ . '/scripts/describe-api.php')->output(), $classes);
        self::assertContains(Future::class, $classes[1]);
        $isPhp = fn (string $name) => (new \ReflectionClass($name))->isUserDefined();
        self::assertSame([], array_filter($classes[1], $isPhp));
        self::assertInstanceOf(NativeDriver::class, EventLoop::getDriver());
    }
}
