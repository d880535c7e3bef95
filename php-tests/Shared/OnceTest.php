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

    /** @requires extension posix */
    public function testAValueThatFindsSharedMemoryFullIsNotKept(): void
    {
        $output = self::child(<<<'PHP'
            function exhaust(Closure $step): void
            {
                try {
                    for ($i = 0;; $i++) {
                        $step($i);
                    }
                } catch (OxPHP\Shared\CapacityException | Error) {
                }
            }
            posix_setrlimit(POSIX_RLIMIT_FSIZE, 16 << 20, 16 << 20); // The size of shared memory.
            [$map, $once, $handles] = [new Map(), new Once(), []];
            $map->setMany(['counter' => new Counter(), 'room for the value' => [0]]);
            try {
                $once->getOrInit(function () use ($map, &$handles) {
                    exhaust(function () use (&$handles) {
                        $handles[] = new Channel(2048);
                    });
                    exhaust(function () use ($map, &$handles) {
                        $handles[] = $map->get('counter');
                    });
                    $handles[] = new Counter(); // Takes the last hold, which get() used and gave back.
                    return [1];
                });
            } catch (OxPHP\Shared\CapacityException $exception) {
                echo $exception->getMessage(), ', ';
            }
            $handles = [];
            $map->set('next', [2]);
            unset($once);
            $map->set('last', [3]);
            echo $map->get('next')[0];
            PHP)->output();
        self::assertSame('Once::getOrInit: shared memory is exhausted, 2', $output);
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
