<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\Counter;
use OxPHP\Shared\DeadlockException;
use OxPHP\Shared\Map;
use OxPHP\Shared\Registry;
use OxPHP\Shared\SharedException;
use OxPHP\Shared\TypeException;
use Voltaic\Tests\Shared\Fixtures\Point;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\awaitAll;

final class RegistryTest extends SharedTestCase
{
    public function testNamesPinObjects(): void
    {
        Registry::counter('hits', fn () => new Counter())->add();
        $counter = Registry::global('hits', fn () => self::fail('The name is bound'));
        self::assertEquals(new Point(1, 2), Registry::global('a name of some length', fn () => new Point(1, 2)));
        self::assertEqualsCanonicalizing(['hits', 'a name of some length'], Registry::keys());
        $asMap = fn () => Registry::map('hits', fn () => new Map());
        self::assertThrows(TypeException::class, 'bound to OxPHP\Shared\Counter, not OxPHP\Shared\Map', $asMap);
        self::assertSame([true, false], [Registry::remove('hits'), Registry::remove('hits')]);
        self::assertSame(2, $counter->add());
        Registry::remove('a name of some length');
    }

    public function testAFailedFactoryLeavesTheKeyToTheNext(): void
    {
        $attempt = fn (int $turn) => Registry::counter('raced', function () use ($turn) {
            self::assertSame([], Registry::keys());
            delay(0);
            return $turn ? new Counter($turn) : new Map();
        })->get();
        [$errors, $values] = awaitAll(array_map(fn (int $turn) => async($attempt, $turn), range(0, 2)));
        self::assertStringContainsString('the factory returned OxPHP\Shared\Map', $errors[0]->getMessage());
        self::assertSame([1 => 1, 1], $values);
        Registry::remove('raced');
    }

    public function testMisuse(): void
    {
        $again = fn () => Registry::map('key', fn () => Registry::map('key', fn () => new Map()));
        self::assertThrows(DeadlockException::class, 'own factory', $again);
        self::assertThrows(\InvalidArgumentException::class, 'empty', fn () => Registry::map('', fn () => new Map()));
        self::assertThrows(SharedException::class, 'static', fn () => new Registry());
        self::assertSame([], Registry::keys());
    }
}
