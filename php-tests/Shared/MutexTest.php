<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Amp\CancelledException;
use Amp\DeferredFuture;
use OxPHP\Shared\ContentionException;
use OxPHP\Shared\DeadlockException;
use OxPHP\Shared\Mutex;
use OxPHP\Shared\Once;
use OxPHP\Shared\OperationTimeoutException;
use OxPHP\Shared\TypeException;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;
use function Amp\Future\awaitAll;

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

    public function testAnInterruptedCallbackStoresNothing(): void
    {
        $mutex = new Mutex(0);
        $cancelled = new CancelledException();
        foreach ([$cancelled, new \DomainException('wrapped', 0, $cancelled)] as $thrown) {
            self::assertThrows($thrown::class, $thrown->getMessage(), fn () => $mutex->withLock(
                function (int &$value) use ($thrown) {
                    $value++;
                    throw $thrown;
                },
            ));
        }
        $fiber = new \Fiber($mutex->withLock(...));
        $fiber->start(fn (int &$value) => \Fiber::suspend(++$value));
        unset($fiber);
        self::assertSame(0, $mutex->tryWithLock(fn (int $value) => $value));
    }

    public function testOnlyTheWaitThatClosesACycleThrows(): void
    {
        foreach ([2, 7] as $length) {
            $mutexes = array_map(fn () => new Mutex(), range(1, $length));
            $link = fn (int $i) => $mutexes[$i]->withLock(function () use ($mutexes, $i, $length) {
                delay(0);
                return $mutexes[($i + 1) % $length]->withLock(fn () => $i);
            });
            [$errors, $results] = awaitAll(array_map(fn (int $i) => async($link, $i), range(0, $length - 1)));
            self::assertSame([$length - 1], array_keys($errors));
            self::assertInstanceOf(DeadlockException::class, $errors[$length - 1]);
            self::assertCount($length - 1, $results);
        }
    }

    public function testACycleMayRunThroughAOnce(): void
    {
        [$mutex, $once] = [new Mutex(), new Once()];
        $initializer = async($once->getOrInit(...), function () use ($mutex) {
            delay(0);
            return $mutex->withLock(fn () => 'made');
        });
        $holder = async($mutex->withLock(...), fn () => $once->getOrInit(fn () => 'second try'));
        self::assertThrows(DeadlockException::class, 'waiting for a lock', $initializer->await(...));
        self::assertSame('second try', $holder->await());
    }

    /** @requires extension pcntl */
    public function testWhereFibersCannotSwitchASiblingsLockIsADeadlock(): void
    {
        $php = self::child(<<<'PHP'
            $mutex = new Mutex();
            Amp\async($mutex->withLock(...), fn () => Amp\delay(1000));
            Amp\delay(0);
            pcntl_signal(SIGUSR1, fn () => $mutex->withLock(fn () => print 'locked'));
            posix_kill(getmypid(), SIGUSR1);
            try {
                pcntl_signal_dispatch();
            } catch (OxPHP\Shared\DeadlockException $e) {
                echo $e->getMessage();
            }
            PHP);
        self::assertStringContainsString('blocks the thread', $php->output());
    }
}
