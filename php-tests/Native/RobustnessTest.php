<?php

declare(strict_types=1);

namespace Voltaic\Tests\Native;

use Amp\Future;
use Amp\Interval;
use Amp\SignalCancellation;
use Amp\TimeoutCancellation;
use Revolt\EventLoop;
use Revolt\EventLoop\UnsupportedFeatureException;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Amp\trapSignal;

/** Input on which the originals hang, crash or give no clear error. */
final class RobustnessTest extends TestCase
{
    protected function assertPostConditions(): void
    {
        self::assertSame('usable', async(fn () => delay(0) ?? 'usable')->await());
    }

    public function testNanIsRefused(): void
    {
        self::assertRefused(fn () => EventLoop::delay(NAN, fn () => null));
        self::assertRefused(fn () => EventLoop::repeat(NAN, fn () => null));
        self::assertRefused(fn () => delay(NAN));
        self::assertRefused(fn () => new TimeoutCancellation(NAN));
        self::assertRefused(fn () => new Interval(NAN, fn () => null));
    }

    public function testHugeTimersNeverFireAndHoldNoOtherBack(): void
    {
        foreach ([INF, PHP_FLOAT_MAX, 2.0 ** 63 / 1e9, 2.0 ** 64 / 1e9, 2.0 ** 32, 2.0 ** 31 / 1e3] as $seconds) {
            EventLoop::enable(EventLoop::disable(EventLoop::repeat($seconds, $this->noting($seconds))));
            async(fn () => $this->note(delay($seconds)));
            delay(0.001, true, new TimeoutCancellation($seconds));
        }
        $this->assertNoted();
    }

    public function testWhatIsNoOpenStreamIsRefused(): void
    {
        fclose($closed = tmpfile());
        foreach ([null, 0, 'php://stdin', new \stdClass(), stream_context_create(), $closed] as $subject) {
            self::assertRefused(fn () => EventLoop::onReadable($subject, fn () => null));
            self::assertRefused(fn () => EventLoop::onWritable($subject, fn () => null));
        }
    }

    public function testInvalidSignalsAreRefused(): void
    {
        foreach ([0, -1, 65, 2 ** 32 + SIGUSR1, PHP_INT_MAX, SIGKILL, SIGSTOP] as $signal) {
            self::assertRefused(fn () => EventLoop::onSignal($signal, fn () => null));
            self::assertRefused(fn () => trapSignal([SIGUSR1, $signal], true, new TimeoutCancellation(0)));
            self::assertRefused(fn () => new SignalCancellation($signal));
        }
    }

    public function testSignalArrivesAsItsWatcherIsCancelled(): void
    {
        self::assertSame('other, done', Php::code('
            use Revolt\EventLoop;
            $id = EventLoop::onSignal(SIGUSR1, fn () => print "cancelled watcher ran");
            EventLoop::onSignal(SIGUSR2, function () { echo "other, "; });
            Amp\delay(0);
            posix_kill(getmypid(), SIGUSR1);
            posix_kill(getmypid(), SIGUSR2);
            EventLoop::cancel($id);
            Amp\delay(0);
            EventLoop::onSignal(SIGUSR1, fn () => print "stale signal");
            Amp\delay(0);
            echo "done";')->output());
    }

    public function testErrorReportingOfOneTaskDoesNotReachTheNext(): void
    {
        $level = async(error_reporting(...))->await();
        $tasks = [async(fn () => error_reporting(0)), async(error_reporting(...))];
        self::assertSame($level, Future\await($tasks)[1]);
    }

    public function testObjectsMadeWithoutTheirConstructorOrConstructedTwiceDoNotCrash(): void
    {
        $output = Php::file(__DIR__ . '/scripts/misuse-objects.php')->output();
        self::assertStringContainsString("Amp\DeferredFuture\n", $output);
        self::assertStringEndsWith('usable', $output);
    }

    /** @dataProvider chains */
    public function testDeepChainNeedsNoDeepStack(string $first, string $next, string $finish): void
    {
        $length = Environment::isInstrumented() ? 20_000 : ($finish === '' && str_contains($next, 'map') ? 1e6 : 1e5);
        self::assertSame('freed', Php::code("
            Amp\async(function () {
                \$step = fn () => 1;
                \$link = $first;
                for (\$i = 0; \$i < $length; \$i++) { \$link = $next; }
                $finish
                unset(\$link, \$root);
            })->await();
            Revolt\EventLoop::run();
            echo 'freed';")->ini(['memory_limit' => -1, 'fiber.stack_size' => '256K'])->output());
    }

    public static function chains(): iterable
    {
        $future = '($root = new Amp\DeferredFuture())->getFuture()';
        $token = '($root = new Amp\DeferredCancellation())->getCancellation()';
        $composite = 'new Amp\CompositeCancellation($link)';
        yield 'a million pending futures' => [$future, '$link->map($step)', ''];
        yield 'collected' => [$future, '$link->finally($step)', '$link->map(fn () => $root);'];
        yield 'failed' => [$future, '$link->map($step)', '$root->error(new Error()); $link->catch($step)->await();'];
        yield 'completed with each other' => ['null', 'Amp\Future::complete([$link])', ''];
        yield 'composites dropped' => [$token, $composite, '$link->isRequested(); $link->throwIfRequested();'];
        yield 'composites cancelled' => [$token, $composite, '$root->cancel();
            try { Amp\delay(600, true, $link); } catch (Amp\CancelledException) {}'];
    }

    /** The error may come at once, or from the tick that would activate the watcher. */
    private static function assertRefused(\Closure $action): void
    {
        try {
            $kept = $action();
            delay(0);
        } catch (\Error | UnsupportedFeatureException $error) {
            self::assertMatchesRegularExpression('/NAN|zero|stream|resource|signal/i', $error->getMessage());
            unset($kept);
            array_map(EventLoop::cancel(...), EventLoop::getIdentifiers());
            return;
        }
        self::fail('Accepted');
    }
}
