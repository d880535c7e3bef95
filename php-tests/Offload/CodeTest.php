<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;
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

    public function testAnIncludedScriptMayStartWithAShebang(): void
    {
        $this->directory->write('tool', "#!/usr/bin/env php\n<?php declare(strict_types=1); return 'ran';");

        self::assertPrints('ran', $this->script('echo run(fn () => require getenv("FLAGS") . "/tool");'));
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testAClassWhoseParentIsLoadedIsDeclaredEarly(array $ini): void
    {
        $this->directory->write('root.php', '<?php class Root {}');
        $this->directory->write('tree.php', '<?php class Leaf extends Branch {} class Branch extends Root {}');
        $php = $this->script(<<<'PHP'
            show(fn () => run(function () {
                require getenv('FLAGS') . '/root.php';
                require getenv('FLAGS') . '/tree.php';
                return array_keys(class_parents('Leaf'));
            }));
            PHP)->ini($ini);

        self::assertPrints('["Branch","Root"]', $php);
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

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testTheCallersClassesAreThere(array $ini): void
    {
        $this->directory->write('by-hand.php', '<?php echo "top level\n";
            interface Shape { const SIDES = 4; }
            enum Suit: string { case Hearts = "h"; }');
        $php = $this->script(<<<'PHP'
            require getenv('FLAGS') . '/by-hand.php';
            class Local { private const NAME = 'local'; static function task() { return fn () => self::NAME; } }
            function makesClass() { return new class { public $text = 'anonymous'; }; }
            show(fn () => run(Local::task()));
            show(fn () => run(fn () => [Suit::from('h')->name, makesClass()->text, class_exists('Square')]));
            if (time()) { class Square extends Local implements Shape {} }
            class_alias(Square::class, 'Box');
            show(fn () => run(fn () => [Square::SIDES, (new Box())::class]));
            show(fn () => run(fn () => (new class implements Shape {})::SIDES));
            show(fn () => run(function () { class Inside extends Square {} return Inside::SIDES; }));
            $object = new class (5) extends Local { function __construct(public int $number) {} };
            show(fn () => Voltaic\offload(fn () => [$object::task()(), $object])->await() == ['local', $object]);
            PHP)->ini($ini);

        self::assertPrints(<<<'TEXT'
            top level
            "local"
            ["Hearts","anonymous",false]
            [4,"Square"]
            4
            4
            true
            TEXT, $php);
    }

    public function testWhatStaysBehindIsNamed(): void
    {
        $php = $this->script(<<<'PHP'
            eval('class Evaluated {}');
            file_put_contents($file = getenv('FLAGS') . '/changing.php', '<?php class Changing { const A = 1; }');
            require $file;
            file_put_contents($file, '<?php class Changing { const A = 2; }');
            show(fn () => run(fn () => class_exists('Evaluated')));
            show(fn () => run(fn () => Changing::A));
            show(fn () => run(fn () => missing()));
            show(fn () => run(eval('return fn () => new class {};')));
            $log = fopen('php://memory', 'w');
            spl_autoload_register(fn (string $class) => fwrite($log, $class));
            show(fn () => run(fn () => class_exists('Unknown')));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: Async task failed: [Error] A worker cannot load class Evaluated: %s eval()'d code, %s
            AsyncException: Async task failed: [Error] A worker cannot load class Changing: %s has changed since
            AsyncException: Async task failed: [Error] Call to undefined function missing()
            AsyncException: Async task failed: [Error] Cannot declare anonymous class at %s
            AsyncException: Async task failed: [Error] Cannot look for class Unknown: %s holds a resource%s
            TEXT, $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testAutoloadersFollowLaterChanges(array $ini): void
    {
        $this->directory->write('First.php', '<?php namespace Plugin; class First { const NAME = "first"; }');
        $this->directory->write('Second.php', '<?php class Second { static $name; } Second::$name = "second";');
        $php = $this->script(<<<'PHP'
            final class Loader {
                public array $files = [];
                function register() { spl_autoload_register([$this, 'load']); }
                private function load(string $class) { isset($this->files[$class]) && require $this->files[$class]; }
            }
            ($loader = new Loader())->register();
            $exist = fn () => [class_exists('Plugin\First'), class_exists('Second')];
            show(fn () => run($exist));
            current(Composer\Autoload\ClassLoader::getRegisteredLoaders())->addPsr4('Plugin\\', getenv('FLAGS'));
            $loader->files['Second'] = getenv('FLAGS') . '/Second.php';
            show(fn () => run(fn () => [Plugin\First::NAME, Second::$name]));
            PHP, workers: 1)->ini($ini);

        self::assertPrints("[false,false]\n[\"first\",\"second\"]", $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testClosuresCrossAsValues(array $ini): void
    {
        $php = $this->script(<<<'PHP'
            function offload(Closure $task) { return Voltaic\offload($task)->await(); }
            final class Cart {
                public ?Closure $listener = null;
                function __construct(private array $prices) {}
                function total() { return array_sum($this->prices); }
                function listen() { $this->listener = fn () => $this->total(); return $this; }
                function reads() { return fn () => [$this->total(), ($this->listener)()]; }
                function assigns() { return function () { $this->prices[] = 1; }; }
                function __call($name, $arguments) {}
            }
            $cart = (new Cart([1, 2]))->listen();
            show(fn () => offload($cart->reads()));
            show(fn () => offload($cart->total(...)));
            [$upper, $format] = [strtoupper(...), (new DateTimeImmutable('2020-02-03'))->format(...)];
            show(fn () => offload(fn () => $upper($format('M'))));
            show(fn () => offload(pi(...)) === M_PI);
            $counter = function () { static $calls = 0; return ++$calls; };
            $counter();
            $returned = offload(fn () => $counter() ? fn (int $times) => $times * $counter() : null);
            show(fn () => [$returned(10), $counter()]);
            show(fn () => offload($cart->assigns()));
            show(fn () => offload($cart->magic(...)));
            $byReference = function () use (&$cart) {};
            show(fn () => offload(fn () => $byReference));
            show(fn () => oxphp_async('md5', 'text'));
            PHP)->ini($ini);

        self::assertPrints(<<<'TEXT'
            [3,3]
            3
            "FEB"
            true
            [30,2]
            AsyncException: Cannot send the closure at %s:8, which assigns to a property of $this: %s
            AsyncException: Cannot send the magic method magic() to a worker: call it from a closure
            AsyncException: Cannot send $byReference to a worker: %sCannot capture $cart by reference%s
            AsyncException: oxphp_async(): first argument must be a Closure
            TEXT, $php);
    }

    public function testTheJitCompilesTheClosureItself(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('The JIT is off');
        $ini = ['opcache.jit' => 'tracing', 'opcache.jit_buffer_size' => '16M'] + Php::OPCACHE['opcache on'];
        $php = $this->script(<<<'PHP'
            opcache_get_status(false)['jit']['on'] || exit('no JIT');
            echo "top level\n";
            function free() { return opcache_get_status(false)['jit']['buffer_free']; }
            $limit = 100_000;
            show(fn () => run(function () use ($limit) {
                for ($before = free(), $sum = $i = 0; $i < $limit; $i++) { $sum += $i % 7; }
                return [$sum, free() < $before];
            }));
            PHP)->ini($ini);

        $output = $php->output();
        $output === 'no JIT' && self::markTestSkipped('This PHP has no JIT');
        self::assertSame("top level\n[299995,true]\n", $output);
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
