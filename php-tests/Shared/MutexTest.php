<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Amp\DeferredFuture;
use OxPHP\Shared\ContentionException;
use OxPHP\Shared\DeadlockException;
use OxPHP\Shared\Mutex;
use OxPHP\Shared\OperationTimeoutException;
use OxPHP\Shared\TypeException;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

final class MutexTest extends SharedTestCase
{
    public function testOnlyAReferenceChangesTheValue(): void
    {
        $mutex = new Mutex([1]);
        $result = new \stdClass();
        $mutex->withLock(fn (array &$list) => $list[] = 2);
        $mutex->tryWithLock(fn (array $list) => $list[] = 3);
        self::assertSame([[1, 2], $result], $mutex->withLockTimeout(fn (array $list) => [$list, $result], 1));
    }

    public function testEditsSurviveAnExceptionButABadValueIsNotStored(): void
    {
        $mutex = new Mutex(0);
        $failWith = fn (mixed $new) => fn () => $mutex->withLock(function (&$value) use ($new) {
            $value = $new;
            throw new \DomainException('inside');
        });
        self::assertThrows(\DomainException::class, 'inside', $failWith(1));
        self::assertThrows(\DomainException::class, 'inside', $failWith(STDIN));
        $storeBad = fn () => $mutex->withLock(fn (&$value) => $value = new \stdClass());
        self::assertThrows(TypeException::class, 'non-serialisable', $storeBad);
        self::assertSame(1, $mutex->tryWithLock(fn ($value) => $value));
    }

    public function testASiblingWaitsItsTurnAndTheHolderCannotLockAgain(): void
    {
        $mutex = new Mutex('');
        $release = new DeferredFuture();
        $holder = async($mutex->withLock(...), function () use ($mutex, $release) {
            self::assertThrows(DeadlockException::class, 'already', fn () => $mutex->withLock(fn () => 1));
            $release->getFuture()->await();
        });
        $append = fn (string $letter) => $mutex->withLock(fn (string &$text) => $text .= $letter);
        $waiters = array_map(fn (string $letter) => async($append, $letter), ['a', 'b', 'c']);
        delay(0);
        $try = fn () => $mutex->tryWithLock(fn () => 1);
        self::assertThrows(ContentionException::class, 'Mutex::tryWithLock: lock is held', $try);
        self::assertThrows(OperationTimeoutException::class, 'timed out', fn () => $mutex->withLockTimeout($try, 1));
        $release->complete();
        $holder->await();
        self::assertSame('abcd', $append('d'));
        await($waiters);
    }
}
