<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\Atomic;
use OxPHP\Shared\Counter;
use OxPHP\Shared\Flag;
use OxPHP\Shared\InvalidOrderingException;
use OxPHP\Shared\Ordering;

final class AtomicTest extends SharedTestCase
{
    public function testCounter(): void
    {
        $counter = new Counter(5);
        self::assertSame([6, 4, 4, 9], [$counter->add(), $counter->add(-2), $counter->set(9), $counter->get()]);
        self::assertSame([false, true], [$counter->compareAndSet(1, 2), $counter->compareAndSet(9, PHP_INT_MAX)]);
        self::assertSame(PHP_INT_MIN, $counter->add());
    }

    public function testAtomicReturnsOldValues(): void
    {
        $atomic = new Atomic(12);
        $seen = [$atomic->fetchAdd(3), $atomic->fetchSub(1), $atomic->fetchAnd(6), $atomic->fetchOr(9)];
        self::assertSame([12, 15, 14, 6, 15, 10], [...$seen, $atomic->fetchXor(5), $atomic->swap(1)]);
        self::assertTrue($atomic->compareAndSet(1, 2, failure: Ordering::Relaxed));
        $atomic->store($atomic->load(Ordering::Acquire) + 1, Ordering::Release);
        self::assertSame(3, $atomic->load());
    }

    public function testFlag(): void
    {
        $flag = new Flag();
        self::assertSame([false, true], [$flag->swap(true), $flag->load()]);
        self::assertSame([false, true], [$flag->compareAndSet(false, true), $flag->compareAndSet(true, false)]);
        $flag->store(true);
        self::assertTrue($flag->load());
    }

    public function testBarredOrderingsChangeNothing(): void
    {
        foreach ([[new Atomic(), 0, 1], [new Flag(), false, true]] as [$word, $old, $new]) {
            $calls = [
                fn () => $word->load(Ordering::Release),
                fn () => $word->load(Ordering::AcqRel),
                fn () => $word->store($new, Ordering::Acquire),
                fn () => $word->store($new, Ordering::AcqRel),
                fn () => $word->compareAndSet($old, $new, Ordering::AcqRel, Ordering::Release),
            ];
            foreach ($calls as $call) {
                self::assertThrows(InvalidOrderingException::class, 'cannot be Ordering::', $call);
            }
            self::assertSame($old, $word->load());
        }
    }
}
