<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\CapacityException;
use OxPHP\Shared\Counter;
use OxPHP\Shared\Map;
use OxPHP\Shared\TypeException;
use OxPHP\Shared\ValueTooLargeException;
use Random\Engine\Mt19937;
use Random\Randomizer;

final class MapTest extends SharedTestCase
{
    public function testAgreesWithAnArrayOverRandomOperations(): void
    {
        $random = new Randomizer(new Mt19937(1));
        [$map, $model] = [new Map(), []];
        for ($step = 0; $step < 20_000; $step++) {
            $number = $random->getInt(-20, 200);
            $key = [$number, "$number", $number << 40, "a key that is too long to be inline $number"][$step % 4];
            $value = [$step, "$step", [$step], str_repeat('v', 20), 0.5, false][$random->getInt(0, 5)];
            $slot = var_export($key, true);
            $old = $model[$slot] ?? null;
            $expected = $random->getInt(0, 1) ? $old : 'other';
            [$actual, $wanted, $model[$slot]] = match ($random->getInt(0, 6)) {
                0 => [$map->get($key), $old, $old],
                1 => [$map->set($key, $value), null, $value],
                2 => [$map->setIfAbsent($key, $value), $old, $old ?? $value],
                3 => [$map->swap($key, $value), $old, $value],
                4 => [$map->pop($key), $old, null],
                5 => [$map->remove($key), $old !== null, null],
                6 => [$map->compareAndSet($key, $expected, $value), $hit = $expected === $old, $hit ? $value : $old],
            };
            $actual === $wanted || self::assertSame($wanted, $actual, "step $step");
        }
        $model = array_filter($model, fn ($value) => $value !== null);
        $seen = [];
        $map->forEach(function ($key, $value) use (&$seen) {
            $seen[var_export($key, true)] = $value;
        });
        ksort($model, SORT_STRING);
        ksort($seen, SORT_STRING);
        self::assertSame($model, $seen);
        self::assertSame([count($model), count($model), 0], [$map->count(), $map->clear(), $map->count()]);
    }

    public function testCompareAndSetTellsTypesAndObjectsApart(): void
    {
        $map = new Map();
        $map->setMany(['n' => 1, 'c' => $counter = new Counter()]);
        self::assertFalse($map->compareAndSet('n', 1.0, 2) || $map->compareAndSet('n', '1', 2));
        self::assertFalse($map->compareAndSet('c', new Counter(), 2));
        self::assertTrue($map->compareAndSet('c', $counter, null) && $map->compareAndSet('c', null, null));
        self::assertSame(1, $map->count());
    }

    public function testLimitsDamageNothing(): void
    {
        $map = new Map(2);
        self::assertThrows(CapacityException::class, 'is full', fn () => $map->setMany(['a', 'b', ['c']]));
        $map->set(1, 'replaced');
        $large = str_repeat('x', (1 << 20) + 1);
        self::assertThrows(ValueTooLargeException::class, 'SHARED_MAX_VALUE_SIZE', fn () => $map->set(0, $large));
        self::assertThrows(ValueTooLargeException::class, 'key', fn () => (new Map())->set($large, 1));
        self::assertThrows(TypeException::class, 'null cannot be stored', fn () => $map->set(0, null));
        self::assertThrows(TypeException::class, '$maxEntries', fn () => new Map(0));
        self::assertSame(['a', 'replaced'], iterator_to_array($map->getMany([0, 1, 2])));
        self::assertSame([2, null], [$map->maxEntries(), (new Map())->maxEntries()]);
    }

    public function testBulkOperationsTakeAnyIterable(): void
    {
        $map = new Map();
        self::assertSame(3, $map->setMany((fn () => yield from ['a' => 1, 'b' => 2, 3 => 3])()));
        self::assertSame(1, $map->removeMany(new \ArrayObject(['a', 'absent'])));
        self::assertThrows(TypeException::class, 'float given', fn () => $map->removeMany([3, 1.5]));
        self::assertSame(1, $map->count());
    }

    public function testGetManyIsLazyAndCollectable(): void
    {
        $map = new Map();
        $holder = new \ArrayObject(['a', 'b', 'c']);
        $cursor = $map->getMany($holder);
        $map->set('a', 1);
        self::assertSame(['a', 1], [$cursor->key(), $cursor->current()]);
        $map->set('c', 3);
        self::assertSame(['a' => 1, 'c' => 3], iterator_to_array($cursor));
        self::assertSame(['a' => 1, 'c' => 3], iterator_to_array($cursor));
        $holder[] = $cursor;
    }

    public function testForEachSurvivesChangesAndStops(): void
    {
        $map = new Map();
        $map->setMany(range(0, 7));
        $map->forEach(function (int $key) use ($map) {
            $this->note($key);
            $key || $map->setMany(array_fill(100, 50, 0));
            $map->remove($key + 1);
            return $key < 4;
        });
        $this->assertNoted(0, 2, 4);
    }

    public function testAnArraysNextIndexIsKeptButNotCompared(): void
    {
        $map = new Map();
        $list = [[1, 2, 3]];
        unset($list[0][2]);
        $map->set('list', $list);
        $copy = $map->get('list');
        $copy[0][] = 4;
        self::assertSame([[0 => 1, 1 => 2, 3 => 4]], $copy);
        self::assertFalse($map->compareAndSet('list', [[1, 3]], 0));
        self::assertTrue($map->compareAndSet('list', [[1, 2]], 0));
    }

    /** These keys all have one hash in PHP. In one chain they would take minutes, and the child would be timed out. */
    public function testKeysThatCollideInPhpDoNotHere(): void
    {
        $php = self::child(<<<'PHP'
            $map = new Map();
            for ($i = 0; $i < 1 << 17; $i++) {
                $map->set(strtr(sprintf('%017b', $i), ['Ez', 'FY']), $i);
                $map->set($i << 32, $i);
            }
            echo $map->count(), ' ', $map->get(str_repeat('Ez', 16) . 'FY');
            PHP);
        self::assertSame('262144 1', $php->output());
    }
}
