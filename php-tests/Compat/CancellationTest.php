<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Amp\Cancellation;
use Amp\CancelledException;
use Amp\CompositeCancellation;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\NullCancellation;
use Amp\SignalCancellation;
use Amp\SignalException;
use Amp\TimeoutCancellation;
use Amp\TimeoutException;
use Revolt\EventLoop;
use Voltaic\Tests\Support\ForeignCancellation;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;

final class CancellationTest extends TestCase
{
    public function testSubscribersAreQueuedShareOneExceptionAndCannotBeRecalled(): void
    {
        $source = new DeferredCancellation();
        $token = $source->getCancellation();
        $token->throwIfRequested();
        self::assertSame(['a', 'b'], [$token->subscribe($this->note(...)), $token->subscribe($this->noting('no'))]);
        $token->unsubscribe('b');
        $token->unsubscribe('unknown');
        self::assertSame([false, false], [$source->isCancelled(), $token->isRequested()]);
        $source->cancel($reason = new \Exception());
        $source->cancel(new \Exception());
        $token->unsubscribe('a');
        $token->unsubscribe($token->subscribe($this->note(...)));
        self::assertSame([true, true], [$source->isCancelled(), $token->isRequested()]);
        $this->assertNoted();

        EventLoop::run();
        $exception = self::assertThrows(CancelledException::class, 'was cancelled', $token->throwIfRequested(...));
        $this->assertNoted($exception, $exception);
        self::assertSame($reason, $exception->getPrevious());
    }

    public function testExceptionIsMadeWhenFirstNeeded(): void
    {
        $source = new DeferredCancellation();
        $source->cancel();
        $token = $source->getCancellation();
        $exception = self::assertThrows(CancelledException::class, '', $token->throwIfRequested(...));
        self::assertNotContains('cancel', array_column($exception->getTrace(), 'function'));
    }

    public function testDestroyingADeferredCancellationCancels(): void
    {
        $source = new DeferredCancellation();
        $token = $source->getCancellation();
        unset($source);
        self::assertTrue($token->isRequested());
    }

    public function testDestroyingATimeoutOrSignalCancellationOnlyRemovesItsWatchers(): void
    {
        $tokens = [new TimeoutCancellation(0), new SignalCancellation([SIGUSR1, SIGUSR2])];
        $tokens[0]->subscribe($this->noting('timeout'));
        $tokens[1]->subscribe($this->noting('signal'));
        self::assertSame([false, false, false], array_map(EventLoop::isReferenced(...), EventLoop::getIdentifiers()));
        unset($tokens);
        self::assertSame([], EventLoop::getIdentifiers());
        delay(0);
        $this->assertNoted();
    }

    public function testCompositeAnswersAtOnceButNotifiesOneTurnLater(): void
    {
        [$first, $second] = [new DeferredCancellation(), new DeferredCancellation()];
        $composite = new CompositeCancellation($first->getCancellation(), $second->getCancellation());
        $composite->subscribe(fn (CancelledException $exception) => $this->note($exception->getPrevious()));
        self::assertFalse($composite->isRequested());
        $second->cancel($reason = new \Exception());
        self::assertTrue($composite->isRequested());
        self::assertThrows(CancelledException::class, '', $composite->throwIfRequested(...));
        $first->cancel();
        EventLoop::queue($this->noting('turn'));
        EventLoop::run();
        $this->assertNoted('turn', $reason);
    }

    public function testNullCancellation(): void
    {
        $token = new NullCancellation();
        $token->unsubscribe($id = $token->subscribe($this->noting('never')));
        $token->throwIfRequested();
        self::assertSame(['null-cancellation', false], [$id, $token->isRequested()]);
    }

    public function testTimeoutAndSignalAreThePreviousException(): void
    {
        $reason = fn (Cancellation $token) => self::assertThrows(
            CancelledException::class,
            'The operation was cancelled',
            fn () => delay(600, true, $token),
        )->getPrevious();
        self::assertThrows(TimeoutException::class, 'late', fn () => throw $reason(new TimeoutCancellation(0, 'late')));
        $token = new SignalCancellation([SIGUSR1, SIGUSR2]);
        EventLoop::defer(fn () => self::assertTrue(posix_kill(getmypid(), SIGUSR2)));
        self::assertThrows(SignalException::class, 'Operation cancelled by signal', fn () => throw $reason($token));
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public function testAFiredTimeoutsExceptionSaysWhereItWasMade(): void
    {
        $wait = fn () => delay(600, true, new TimeoutCancellation(0));
        $exception = self::assertThrows(CancelledException::class, 'The operation was cancelled', $wait);
        self::assertFileExists($exception->getFile());
        self::assertGreaterThan(0, $exception->getLine());
        self::assertStringContainsString(__FUNCTION__, $exception->getTraceAsString());
    }

    public function testTimeoutMessageDependsOnAssertions(): void
    {
        $program = Php::code('
            try {
                Amp\delay(600, true, new Amp\TimeoutCancellation(0));
            } catch (Amp\CancelledException $exception) {
                echo $exception->getPrevious()->getMessage();
            }');
        self::assertSame(
            'Operation timed out (Enable assertions for a backtrace of the Amp\TimeoutCancellation creation)',
            $program->ini(['zend.assertions' => -1])->output(),
        );
        self::assertStringMatchesFormat(
            "Operation timed out%wAmp\TimeoutCancellation was created here: #0 %s:3 %s->__construct()",
            $program->ini(['zend.assertions' => 1])->output(),
        );
    }

    /** @dataProvider waits */
    public function testUsersOwnCancellationEndsAWait(\Closure $wait): void
    {
        $token = new ForeignCancellation();
        $pending = (new DeferredFuture())->getFuture();
        EventLoop::defer($token->cancel(...));
        self::assertThrows(CancelledException::class, '', fn () => $wait($token, $pending));
        self::assertThrows(CancelledException::class, '', async($wait, $token, $pending)->await(...));
        self::assertSame([], EventLoop::getIdentifiers());
    }

    public static function waits(): iterable
    {
        yield 'await' => [fn (Cancellation $token, Future $future) => $future->await($token)];
        yield 'composite' => [fn (Cancellation $token, Future $f) => $f->await(new CompositeCancellation($token))];
        yield 'delay' => [fn (Cancellation $token) => delay(600, true, $token)];
        yield 'trapSignal' => [fn (Cancellation $token) => trapSignal(SIGUSR1, true, $token)];
        yield 'iterate' => [fn (Cancellation $token, Future $future) => [...Future::iterate([$future], $token)]];
        yield 'awaitAnyN' => [fn (Cancellation $token, Future $future) => Future\awaitAnyN(1, [$future], $token)];
        foreach (['await', 'awaitAll', 'awaitAny', 'awaitFirst'] as $name) {
            yield "Future\\$name" => [fn (Cancellation $token, Future $f) => ("Amp\\Future\\$name")([$f], $token)];
        }
    }

    public function testFinishedWaitsUnsubscribeFromAUsersCancellation(): void
    {
        $token = new ForeignCancellation();
        async(fn () => $this->note(count($token->subscribers)))->await($token);
        delay(0, true, $token);
        Future\awaitFirst([Future::complete(), (new DeferredFuture())->getFuture()], $token);
        new CompositeCancellation($token, $token);
        $this->assertNoted(1);
        self::assertSame([], $token->subscribers);
    }

    public function testUsersCancellationThatThrowsLeavesTheLoopUsable(): void
    {
        foreach (['subscribe', 'unsubscribe'] as $method) {
            $token = $this->createMock(Cancellation::class);
            $token->method($method)->willThrowException(new \LogicException($method));
            $future = $method === 'subscribe' ? (new DeferredFuture())->getFuture() : Future::complete();
            self::assertThrows(\LogicException::class, $method, async($future->await(...), $token)->await(...));
        }
        self::assertSame(1, async(fn () => 1)->await());
    }
}
