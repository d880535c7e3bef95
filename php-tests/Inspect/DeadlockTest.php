<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use Amp\Future\UnhandledFutureError;
use Revolt\EventLoop;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;

final class DeadlockTest extends TestCase
{
    private const OPENING = 'Event loop terminated without resuming the current suspension (the cause is either a '
        . 'fiber deadlock, or an incorrectly unreferenced/canceled watcher):';

    /** The message after its opening, for a script whose last line deadlocks. */
    private static function explain(string $code): string
    {
        $message = Php::code("use Revolt\\EventLoop; try { $code } catch (Error \$e) { echo \$e->getMessage(); }")
            ->ini(['zend.assertions' => '-1'])->output();
        self::assertStringStartsWith(self::OPENING . "\n\n", $message);
        return preg_replace(
            ['~/\S+/script\.php~', '/\{closure[^}]*}/', '/waiting [\d.]+ m?s/'],
            ['script', '{closure}', 'waiting'],
            substr($message, strlen(self::OPENING) + 2),
        );
    }

    public function testCycle(): void
    {
        $report = self::explain('$a = Amp\async(function () use (&$b) { $b->await(); });
            $b = Amp\async(fn () => $a->await());
            $a->await();');
        preg_match_all('/^Coroutine #(\d+), started at script:(\d)/m', $report, $found);
        [1 => $a, 2 => $b] = array_combine($found[2], $found[1]);
        self::assertStringStartsWith(<<<TEXT
            {main}
                waiting for a future made at script:1, from coroutine #$a
                #0 script:3 Amp\Future->await()
            TEXT, $report);
        self::assertStringContainsString(<<<TEXT
            Coroutine #$a, started at script:1
                waiting for a future made at script:2, from coroutine #$b
                #0 script:1 Amp\Future->await()
                #1 {closure}()
            TEXT, $report);
    }

    public function testWatchersThatMightHaveHelped(): void
    {
        self::assertSame(<<<'TEXT'
            {main}
                waiting for a future made at script:1
                might have been woken by unreferenced Delay watcher "b", callback defined at script:3
                #0 script:4 Amp\Future->await()

            Watchers that do not keep the loop running:
                disabled Repeat watcher "a", callback defined at script:2
                unreferenced Delay watcher "b", callback defined at script:3
            TEXT, self::explain('$state = (object) ["replies" => [new Amp\DeferredFuture()]];
            EventLoop::disable(EventLoop::repeat(1, fn () => null));
            EventLoop::unreference(EventLoop::delay(100, fn () => $state->replies[0]->complete()));
            $state->replies[0]->getFuture()->await();'));
    }

    public function testUnreferencedSocket(): void
    {
        self::assertMatchesRegularExpression(
            '/waiting for a stream to read from\n    might have been woken by unreferenced Readable watcher/',
            self::explain('$pair = Amp\Socket\createSocketPair(); $pair[0]->unreference(); $pair[0]->read();'),
        );
    }

    public function testCoroutinesThatTheCollectorDestroysAreReportedToo(): void
    {
        self::assertStringContainsString(
            "started at script:1\n    waiting for a suspension\n    #0 script:1 ",
            self::explain('Amp\async(fn () => EventLoop::getSuspension()->suspend())->await();'),
        );
    }

    public function testLongListsAreCutShort(): void
    {
        $report = self::explain('for ($i = 0; $i < 100; $i++) Amp\async(Amp\delay(...), 100, false);
            EventLoop::getSuspension()->suspend();');
        self::assertStringContainsString('100 coroutines (', $report);
        self::assertStringEndsWith("\n    and 90 more", $report);
    }

    public function testStop(): void
    {
        self::assertStringStartsWith(
            "The loop was ended by a call to its driver's stop().",
            self::explain('EventLoop::defer(fn () => EventLoop::getDriver()->stop()); Amp\delay(100);'),
        );
    }

    public function testUnhandledFutureErrorPointsAtItsFuture(): void
    {
        $fail = fn () => throw new \Exception('lost');
        EventLoop::setErrorHandler(fn (UnhandledFutureError $e) => $this->note([$e->getFile(), $e->getLine()]));
        async($fail);
        EventLoop::run();
        $this->assertNoted([__FILE__, __LINE__ - 2]);
    }
}
