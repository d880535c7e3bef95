<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;

final class DumpTest extends TestCase
{
    public function testManyAlikeAreOneParagraph(): void
    {
        $count = Environment::isInstrumented() ? 200 : 10_000;
        $output = Php::code(<<<'PHP'
            function serve(float $patience) { Amp\delay($patience); }
            for ($i = 0; $i < $argv[1]; $i++) Amp\async(serve(...), $i ? 1000 : 100);
            Amp\delay(0);
            echo Voltaic\dump();
            PHP)->arguments((string) $count)->output();
        self::assertStringMatchesFormat(<<<TEXT
            Coroutines of process %d: 1 running, $count waiting

            {main}
                running
                #0 %s/script.php:4 Voltaic\dump()

            $count coroutines (#%d, #%d, #%d, #%d, ...), started at %s/script.php:2
                waiting %s for a timer, %f s to %f s left
                #0 %s/script.php:1 Amp\delay()
                #1 serve()

            TEXT, $output);
    }

    public function testNoValuesAndNoControlCharacters(): void
    {
        $output = Php::code(<<<'PHP'
            $object = new class { function logIn(string $password) { Amp\delay(100); } };
            Amp\async($object->logIn(...), 'hunter' . 2);
            Amp\async(fn () => eval('Amp\delay(100); // hunter2'));
            Amp\delay(0);
            echo Voltaic\dump(), json_encode(Voltaic\coroutines());
            PHP)->ini(['zend.exception_ignore_args' => '0'])->output();
        self::assertStringContainsString('->logIn()', $output);
        self::assertStringNotContainsString('hunter', $output);
        self::assertDoesNotMatchRegularExpression('/[\x00-\x09\x0b-\x1f]/', $output);
    }

    /** @dataProvider awkwardMoments */
    public function testAtAwkwardMoments(string $code): void
    {
        $output = Php::code('
            function look() { echo count(Voltaic\coroutines()) && Voltaic\metrics() ? Voltaic\dump() : ""; }
            class Looker { public $self; function __destruct() { look(); } }
            Amp\async(Amp\delay(...), 100);' . $code)->run()->stdout;
        self::assertStringContainsString('Coroutines of process', $output);
    }

    public static function awkwardMoments(): iterable
    {
        yield 'collection' => ['Amp\delay(0); $a = new Looker(); $a->self = $a; unset($a); gc_collect_cycles();'];
        yield 'shutdown' => ['Amp\async(function () { try { Amp\delay(9); } finally { look(); } }); Amp\delay(0);'];
        yield 'last destructor' => ['Amp\delay(0); $a = new Looker(); $a->self = $a;'];
        yield 'between jobs' => ['Amp\async(fn () => new Looker()); Amp\delay(0);'];
        yield 'error handler' => ['
            Revolt\EventLoop::setErrorHandler(fn () => look());
            Revolt\EventLoop::queue(fn () => throw new Exception());
            Amp\delay(0);'];
        yield 'exit' => ['register_shutdown_function(look(...)); Amp\async(fn () => exit())->await();'];
        yield 'fatal error' => ['
            register_shutdown_function(look(...));
            Amp\async(fn () => (new Fiber(fn () => eval("class Looker {}")))->start())->await();',
        ];
    }

    /**
     * @dataProvider occupations
     * @requires extension pcntl
     */
    public function testSignal(string $occupation, string $expected, array $ini = []): void
    {
        $child = Php::code("Amp\\async(function () {\necho getmypid(), PHP_EOL;\n$occupation })->await();")
            ->ini(['voltaic.dump_signal' => 'SIGUSR1'] + $ini)->start();
        $child->waitUntil(fn (Process $child) => str_contains($child->stdout(), "\n"));
        $child->waitUntil(function (Process $child) use ($expected): bool {
            posix_kill((int) $child->stdout(), SIGUSR1);
            usleep(5000);
            return preg_match_all($expected, $child->stderr()) >= 2;
        });
        $child->terminate();
        self::assertStringStartsWith('Coroutines of process ' . (int) $child->stdout(), $child->wait(SIGTERM)->stderr);
    }

    public static function occupations(): iterable
    {
        yield 'asleep' => ['Amp\delay(100);', '/for a timer/'];
        yield 'polling' => [
            '$pair = Amp\Socket\createSocketPair(); $pair[0]->read();',
            '/for a stream to read from/',
        ];
        foreach (Php::OPCACHE as $mode => $ini) {
            yield "spinning, $mode" => ['for ($i = 0; ; $i ^= 1);', '/running at \S+script.php:3\n/', $ini];
        }
        yield 'after a watcher of the same signal' => [
            '$id = Revolt\EventLoop::onSignal(SIGUSR1, fn () => null);
            Amp\delay(0); Revolt\EventLoop::cancel($id); Amp\trapSignal(SIGUSR2);',
            '/for signal SIGUSR2/',
        ];
    }

    /** @requires extension pcntl */
    public function testSignalStillReachesWatchersAndForkedChildren(): void
    {
        $result = Php::code(<<<'PHP'
            ini_set('voltaic.dump_signal', ' usr2 ');
            Amp\delay(0.001);
            if (pcntl_fork()) {
                pcntl_wait($status);
                exit($status);
            }
            Revolt\EventLoop::delay(0, function () { posix_kill(getmypid(), SIGUSR2); });
            echo Amp\trapSignal(SIGUSR2) === SIGUSR2 ? getmypid() : '';
            PHP)->run();
        self::assertSame(0, $result->exitCode);
        self::assertStringStartsWith("Coroutines of process $result->stdout:", $result->stderr);
        self::assertSame(1, substr_count($result->stderr, 'Coroutines of'));
    }

    /** @requires extension pcntl */
    public function testNoSignalIsHandledByDefault(): void
    {
        $result = Php::code('Amp\delay(0); posix_kill(getmypid(), SIGUSR1); Amp\delay(9);')
            ->env(['VALGRIND_OPTS' => getenv('VALGRIND_OPTS') . ' --leak-check=no']) // A killed process frees nothing.
            ->start()
            ->wait(SIGUSR1);
        self::assertSame([128 + SIGUSR1, ''], [$result->exitCode, $result->stderr]);
    }
}
