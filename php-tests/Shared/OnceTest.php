<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use OxPHP\Shared\DeadlockException;
use OxPHP\Shared\Once;
use OxPHP\Shared\Once\FailureMode;
use OxPHP\Shared\Once\Status;
use OxPHP\Shared\PoisonedException;
use OxPHP\Shared\UninitializedException;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\awaitAll;

final class OnceTest extends SharedTestCase
{
    public function testNullIsAValue(): void
    {
        $once = new Once();
        self::assertSame(Status::Uninitialized, $once->status());
        self::assertThrows(UninitializedException::class, 'no value', $once->get(...));
        self::assertSame([true, false], [$once->trySet(null), $once->trySet([1])]);
        self::assertSame([Status::Ready, null, null], [$once->status(), $once->get(), $once->getOrInit(fn () => 1)]);
    }

    public function testWhilePending(): void
    {
        $once = new Once();
        self::assertSame([7], $once->getOrInit(function () use ($once) {
            self::assertSame([Status::Pending, false], [$once->status(), $once->trySet(1)]);
            self::assertThrows(UninitializedException::class, 'still running', $once->get(...));
            self::assertThrows(DeadlockException::class, 'own factory', fn () => $once->getOrInit(fn () => 1));
            return [7];
        }));
    }

    private static function race(Once $once): array
    {
        $factory = fn (int $turn) => function () use ($turn) {
            delay(0);
            return $turn ?: throw new \DomainException('no luck', 42);
        };
        return awaitAll(array_map(fn (int $turn) => async($once->getOrInit(...), $factory($turn)), range(0, 3)));
    }

    public function testAfterAFailureTheNextInLineTries(): void
    {
        [$errors, $values] = self::race(new Once());
        self::assertSame([0], array_keys($errors));
        self::assertSame([1 => 1, 1, 1], $values);
    }

    public function testPoison(): void
    {
        [$errors] = self::race($once = new Once(FailureMode::Poison));
        self::assertInstanceOf(\DomainException::class, $errors[0]);
        self::assertInstanceOf(PoisonedException::class, $errors[3]);
        self::assertSame(Status::Poisoned, $once->status());
        foreach ([$once->get(...), fn () => $once->trySet(1)] as $call) {
            $poison = self::assertThrows(PoisonedException::class, '[DomainException] no luck', $call);
            self::assertSame(42, $poison->getCode());
        }
    }
}
