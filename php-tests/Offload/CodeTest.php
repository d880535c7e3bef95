<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;

final class CodeTest extends OffloadTestCase
{
    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testEveryConstructBehavesAsItDoesInTheCaller(array $ini): void
    {
        $php = $this->withPool(Php::file(__DIR__ . '/fixtures/constructs.php'))->ini($ini);

        self::assertMatchesRegularExpression('/^\d\d closures agree$/', $php->output());
    }

    public function testClosuresInConstantExpressions(): void
    {
        PHP_VERSION_ID >= 80500 || self::markTestSkipped('They came with PHP 8.5');
        $php = $this->script(<<<'PHP'
            function helper() { return 'helped'; }
            echo run(fn ($a = static function () { return helper(); }, $b = strrev(...)) => $b($a()));
            PHP);

        self::assertPrints('depleh', $php);
    }

    public function testCodeNeedsNoSource(): void
    {
        $php = $this->script(<<<'PHP'
            [$a, $b] = [fn () => 'a', fn () => 'b'];
            echo run($a), run($b);
            for ($i = 0; $i < 1100; $i++) {
                run(eval("return fn () => $i;")) === $i || print "stale code at $i";
            }
            $file = getenv('FLAGS') . '/changing.php';
            file_put_contents($file, '<?php function version() { return "c"; } return fn () => version();');
            $closure = require $file;
            file_put_contents($file, '<?php function version() { return "d"; }');
            echo run($closure), run(fn () => require $file), run($closure), run(fn () => eval('return version();'));
            PHP, workers: 1);

        self::assertPrints('abc1cd', $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testFunctionsExistWhileAFileIsIncluded(array $ini): void
    {
        $this->directory->write('slow.php', '<?php final class Slow {
            public $context;
            private $rest = "<?php function deprecated(\$a = 1, \$b) {}";
            function stream_open() { oxphp_usleep(1); echo call_user_func("name", "opening"); return true; }
            function stream_read() { [$read, $this->rest] = [$this->rest, ""]; return $read; }
            function stream_eof() { return $this->rest === ""; }
            function stream_stat() { return []; }
            function stream_set_option() { return false; }
        }');
        $php = $this->script(<<<'PHP'
            function name(string $when) { return "$when\n"; }
            run(function () {
                require getenv('FLAGS') . '/slow.php';
                stream_wrapper_register('slow', Slow::class);
                set_error_handler(fn () => print ('na' . trim('me'))('compiling'));
                include 'slow://file';
                eval('function evaluated($a = 1, $b) {}');
            });
            PHP)->ini($ini);

        self::assertPrints("opening\ncompiling\ncompiling", $php);
    }

    public function testCommandLineCodeAndPhars(): void
    {
        $code = 'function twice($n) { return 2 * $n; } echo oxphp_async_await(oxphp_async(fn () => twice(21)));';
        $phar = "{$this->directory->path}/app.phar";
        Php::code('(new Phar($argv[1]))->addFromString("index.php", "<?php $argv[2]");')
            ->arguments($phar, $code)->ini(['phar.readonly' => '0'])->output();

        self::assertSame('42', (new Process([PHP_BINARY, '-r', $code], ['ASYNC_WORKERS' => '1']))->wait()->stdout);
        self::assertPrints('42', $this->withPool(Php::file($phar)));
    }

    public function testPreloading(): void
    {
        $file = $this->directory->write('preload.php', '<?php
            function preloaded() { return (new class { public $text = "loaded"; })->text; }
            class Preloaded {
                private const TEXT = "secret";
                public static function task() { return fn () => self::TEXT; }
            }');
        $user = posix_getpwuid(posix_geteuid())['name'];
        $ini = ['opcache.preload' => $file, 'opcache.preload_user' => $user] + Php::OPCACHE['opcache on'];
        $php = $this->script(<<<'PHP'
            echo run(Preloaded::task()), run(fn () => preloaded());
            PHP)->ini($ini);

        self::assertPrints('secretloaded', $php);
    }

    public function testAutoloadedClassesKeepTheirScope(): void
    {
        $php = $this->script(<<<'PHP'
            use Voltaic\Tests\Offload\fixtures\{Base, Derived};
            show(fn () => run(Derived::task()));
            show(fn () => run(Base::method()));
            show(fn () => run(fn () => Amp\ByteStream\buffer(new Amp\ByteStream\ReadableBuffer('vendor'))));
            PHP);

        self::assertPrints(<<<'TEXT'
            ["hidden","base","derived"]
            "hidden"
            "vendor"
            TEXT, $php);
    }

    public function testWhatStaysBehindIsNamed(): void
    {
        $php = $this->script(<<<'PHP'
            const LIMIT = 5;
            $global = 1;
            class Local { public static function task() { return fn () => self::class; } }
            function makesClass() { return new class {}; }
            show(fn () => run(fn () => new Local()));
            show(fn () => run(Local::task()));
            show(fn () => run(fn () => [defined('LIMIT'), isset($GLOBALS['global'])]));
            show(fn () => run(fn () => missing()));
            show(fn () => run(fn () => rand() < 0 ? fn () => new class {} : 1));
            show(fn () => run(function () { class Inside {} }));
            show(fn () => run(fn () => makesClass()));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async task failed: [Error] Class "Local" not found
            AsyncException: Async task failed: [Error] %s cannot load class Local: %s
            [true,true]
            AsyncException: Async task failed: [Error] Call to undefined function missing()
            AsyncException: Async task failed: [Error] Cannot declare anonymous class at %s:9: it belongs to a script %s
            AsyncException: Async task failed: [Error] Cannot declare class inside at %s:10: it belongs to a script %s
            AsyncException: Async task failed: [Error] Class "declared at %s:4, which cannot be sent %s
            TEXT, $php);
    }

    public function testFunctionsKeepTheirStateInAWorker(): void
    {
        $file = $this->directory->write('bootstrap.php', '<?php
            function booted() { static $calls = 0; return ++$calls; }
            define("BOOTED", booted());');
        $php = $this->script(<<<'PHP'
            require getenv('FLAGS') . '/bootstrap.php';
            function own() { static $calls = 0; return ++$calls; }
            show(fn () => [run(fn () => own()), run(fn () => own()), run(fn () => booted()), run(fn () => BOOTED)]);
            PHP, workers: 1)->ini(['voltaic.worker_bootstrap' => $file]);

        self::assertPrints('[1,2,2,1]', $php);
    }
}
