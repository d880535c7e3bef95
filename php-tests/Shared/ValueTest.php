<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\Channel;
use OxPHP\Shared\Counter;
use OxPHP\Shared\CycleException;
use OxPHP\Shared\Map;
use OxPHP\Shared\Mutex;
use OxPHP\Shared\Once;
use OxPHP\Shared\Registry;
use OxPHP\Shared\Shareable;
use OxPHP\Shared\SharedException;
use OxPHP\Shared\TypeException;
use Random\Engine\Mt19937;
use Random\Randomizer;
use Voltaic\Tests\Shared\Fixtures\Mutable;
use Voltaic\Tests\Shared\Fixtures\Point;
use Voltaic\Tests\Shared\Fixtures\Suit;
use Voltaic\Tests\Support\Environment;

/** The encoder, and what holds for every Shared class. */
final class ValueTest extends SharedTestCase
{
    private static function roundTrip(mixed $value): mixed
    {
        return (new Mutex($value))->withLock(fn ($copy) => $copy);
    }

    private static function nested(int $depth): array
    {
        for ($value = []; --$depth > 0;) {
            $value = [$value];
        }
        return $value;
    }

    private static function randomValue(Randomizer $random, int $depth): mixed
    {
        $pick = fn (array $choices) => $choices[$random->getInt(0, count($choices) - 1)];
        $int = fn () => $random->getInt(PHP_INT_MIN, PHP_INT_MAX) >> $random->getInt(0, 63);
        $string = fn () => substr($random->getBytes(300), 0, $pick([0, 1, 2, 15, 16, 255, 256]));
        $kind = $random->getInt(0, $depth ? 8 : 3);
        if ($kind < 5) {
            return match ($kind) {
                0 => $pick([null, true, false, Suit::Spades, -0.0, INF, NAN, 127, 128, -129, PHP_INT_MIN]),
                1 => $int(),
                2 => $int() / 7,
                3 => $string(),
                4 => new Point($int(), self::randomValue($random, $depth - 1)),
            };
        }
        $array = [];
        for ($i = $random->getInt(0, 8); $i > 0; $i--) {
            $key = $kind < 7 ? count($array) : $pick([$int(), $string(), 'key' . $random->getInt(0, 600)]);
            $array[$key] = self::randomValue($random, $depth - 1);
        }
        if ($kind % 2 === 0 && $array) {
            unset($array[$pick(array_keys($array))]);
        }
        return $array;
    }

    public function testRandomValuesRoundTripAndCompareByContent(): void
    {
        $map = new Map();
        for ($seed = 0; $seed < 400; $seed++) {
            $value = self::randomValue(new Randomizer(new Mt19937($seed)), 4);
            $copy = self::roundTrip($value);
            self::assertSame(serialize($value), serialize($copy), "seed $seed");
            $map->set(0, $value ?? 0);
            self::assertTrue($map->compareAndSet(0, $copy ?? 0, null), "seed $seed");
        }
    }

    public function testLongStringsCrossAloneAndAmongOtherValues(): void
    {
        $random = new Randomizer(new Mt19937(1));
        $strings = array_map($random->getBytes(...), [2047, 2048, 2049, 4096, 100_001]);
        foreach ([...$strings, $strings, ['a' => $strings[4], 1.5, [$strings[1], 'short'], $strings[4]]] as $value) {
            self::assertTrue($value === self::roundTrip($value));
        }
        $point = new Point(1, $strings[3]);
        self::assertEquals([$point, $strings[2], $point], self::roundTrip([$point, $strings[2], $point]));
    }

    public function testReferencesAreFlattened(): void
    {
        $shared = [1];
        $copy = self::roundTrip([&$shared, &$shared]);
        $copy[0][] = 2;
        self::assertSame([[1, 2], [1]], $copy);
    }

    public function testDeepValuesCross(): void
    {
        self::assertTrue(self::nested(1024) === self::roundTrip(self::nested(1024)));
    }

    /** @group slow */
    public function testAQuarterOfAGibibyteCrosses(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('Too slow under a memory checker');
        $value = [str_repeat('x', 256 << 20)];
        self::assertTrue($value === self::roundTrip($value));
    }

    public function testRefusalsSayWhatAndWhere(): void
    {
        $recursive = ['self' => null];
        $recursive['self'] = &$recursive;
        $refusals = [
            "an object of class stdClass at ['a'][1]" => ['a' => [0, new \stdClass()]],
            "a resource at ['\\x0a']->y[7]" => ["\n" => new Point(1, [7 => STDIN])],
            'an object of class Closure' => fn () => 1,
            'a case of enum OxPHP\Shared\Once\Status' => Once\Status::Ready,
            'every property of a Shareable must be readonly' => new Mutable(),
            'anonymous class' => new class implements Shareable {
            },
            "a recursive array at ['self']" => $recursive,
            'more than 1024 levels deep at [0][0][0]...[0][0][0]' => self::nested(1025),
        ];
        foreach ($refusals as $message => $value) {
            self::assertThrows(TypeException::class, $message, fn () => new Mutex($value));
        }
    }

    public function testSharedObjectsCrossByReferenceAndLiveWhileStored(): void
    {
        $before = Registry::count();
        $counter = new Counter(1);
        $id = $counter->id();
        $channel = new Channel(1);
        $channel->send(['inside' => new Point(0, $counter), 'plain' => $counter]);
        $counter->add();
        unset($counter);
        self::assertSame($before + 2, Registry::count());

        $counter = $channel->recv()->value()['plain'];
        self::assertSame([$id, 2], [$counter->id(), $counter->get()]);
        self::assertTrue($counter == self::roundTrip($counter));
        self::assertFalse($counter == new Counter(2));
        self::assertGreaterThan($id, (new Counter())->id());
    }

    public function testNoContainerCanHoldItself(): void
    {
        [$map, $channel, $mutex, $once] = [new Map(), new Channel(2), new Mutex(), new Once()];
        $map->set('next', [$channel]);
        $channel->send($mutex);
        $mutex->withLock(fn (&$value) => $value = $once);
        $stores = [
            fn () => $map->set('self', $map),
            fn () => $channel->send([$map]),
            fn () => $mutex->withLock(fn (&$value) => $value = $map),
            fn () => $once->trySet(new Point(1, $map)),
        ];
        foreach ($stores as $store) {
            self::assertThrows(CycleException::class, 'cycle would form: ', $store);
        }
        $channel->recv();
        self::assertTrue($once->trySet($map));
    }

    public function testTheCycleSearchIsBounded(): void
    {
        self::assertThrows(CycleException::class, 'bounds exceeded', function () {
            for ($inner = new Map(), $depth = 0; $depth < 20; $depth++, $inner = $outer) {
                ($outer = new Map())->set(0, $inner);
            }
        });
    }

    public function testALongChainIsFreedWithoutRecursion(): void
    {
        $head = $tail = new Map();
        for ($length = 0; $length < 50_000; $length++) {
            $tail->set(0, $tail2 = new Map());
            $tail = $tail2;
        }
        self::assertGreaterThan(50_000, Registry::count());
    }

    public function testObjectsCannotBeClonedSerializedOrRebuilt(): void
    {
        $map = new Map();
        self::assertThrows(SharedException::class, 'Shared instances cannot be cloned.', fn () => clone $map);
        self::assertThrows(\Exception::class, 'is not allowed', fn () => serialize($map));
        self::assertThrows(SharedException::class, 'already constructed', fn () => $map->__construct());
    }
}
