<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Php;

/** A task gives the answer that the direct call would, and tasks do not see each other. */
final class ContextTest extends OffloadTestCase
{
    public function testSettingsTravelAndStayWithTheirTask(): void
    {
        $php = $this->withPool(Php::file(__DIR__ . '/fixtures/settings.php'), workers: 1);

        self::assertMatchesRegularExpression('/^\d\d settings agree$/', $php->output());
    }

    public function testATaskHasTheContextOfItsDispatch(): void
    {
        $php = $this->script(<<<'PHP'
            $pi = M_PI;
            $ids = [oxphp_async(fn () => blockUntil('queued'))];
            foreach (['Asia/Tokyo' => 5, 'Europe/Oslo' => 7] as $zone => $digits) {
                date_default_timezone_set($zone);
                ini_set('precision', $digits);
                putenv("DIGITS=$digits");
                $ids[] = oxphp_async(fn () => [date('e ') . $pi . ' ' . getenv('DIGITS'), run(fn () => date('e'))]);
            }
            raise('queued');
            show(fn () => array_values(oxphp_async_await_all($ids)));
            PHP, workers: 1);

        self::assertPrints(
            '[null,["Asia/Tokyo 3.1416 5","Asia/Tokyo"],["Europe/Oslo 3.141593 7","Europe/Oslo"]]',
            $php,
        );
    }

    public function testCoroutinesAndCallbacksShareTheirTasksContext(): void
    {
        $php = $this->script(<<<'PHP'
            $task = function (string $own, string $other) {
                ob_start();
                raise($own);
                waitFor($other);
                $suspension = Revolt\EventLoop::getSuspension();
                Revolt\EventLoop::defer(fn () => $suspension->resume(print date('e ')));
                $suspension->suspend();
                Amp\async(function () { oxphp_usleep(2000); echo date('e '); })->await();
                (new Fiber(fn () => print date('e')))->start();
                return ob_get_clean();
            };
            date_default_timezone_set('Asia/Tokyo');
            $first = oxphp_async($task, 'a', 'b');
            date_default_timezone_set('Europe/Oslo');
            echo run($task, 'b', 'a'), "\n", oxphp_async_await($first);
            PHP, workers: 1);

        self::assertPrints("Europe/Oslo Europe/Oslo Europe/Oslo\nAsia/Tokyo Asia/Tokyo Asia/Tokyo", $php);
    }

    public function testAFailedTaskLeavesNothingBehind(): void
    {
        $php = $this->script(<<<'PHP'
            $file = getenv('FLAGS') . '/growing';
            touch($file);
            show(fn () => run(function () use ($file) {
                set_error_handler(fn () => true);
                set_exception_handler(fn () => null);
                Revolt\EventLoop::setErrorHandler(fn () => null);
                ob_start(fn ($text) => strtoupper($text));
                echo "flushed\n";
                @strtok('a b', ' ') . @json_decode('{') . @preg_match('/./u', "\xff") . filesize($file);
                mt_srand(1);
                throw new Exception('half way');
            }));
            file_put_contents($file, 'abc');
            mt_srand(1);
            $seeded = mt_rand();
            show(fn () => run(fn () => [
                set_error_handler(null), set_exception_handler(null), Revolt\EventLoop::getErrorHandler(),
                ob_get_level(), @strtok(' '), json_last_error(), preg_last_error(), filesize($file),
                mt_rand() === $seeded,
            ]));
            run(fn () => @$undefined);
            show(fn () => run(fn () => error_get_last()));
            PHP, workers: 1);

        self::assertPrints(<<<'TEXT'
            FLUSHED
            AsyncException: Async task failed: [Exception] half way
            [null,null,null,0,false,0,0,3,false]
            null
            TEXT, $php);
    }

    public function testPathsAreResolvedAsTheCallerResolvesThem(): void
    {
        $php = $this->script(<<<'PHP'
            chdir(getenv('FLAGS'));
            foreach (['old', 'new'] as $release) {
                mkdir($release);
                @unlink('current');
                symlink($release, 'current');
                echo run(fn () => basename(realpath('current'))), "\n";
            }
            chdir('old');
            rmdir('../old');
            show(fn () => run(fn () => [file_exists('current'), @touch('file')]));
            PHP, workers: 1);

        self::assertPrints("old\nnew\n[false,false]", $php);
    }

    public function testOpenBasedirHoldsForOneTaskOnly(): void
    {
        $php = $this->script(<<<'PHP'
            $reads = fn () => @file_get_contents('/proc/self/stat') !== false;
            show(fn () => run(fn () => ini_set('open_basedir', getenv('FLAGS'))));
            show(fn () => run($reads));
            ini_set('open_basedir', dirname(getenv('FLAGS')) . ':' . getcwd());
            show(fn () => [run($reads), run(fn () => ini_set('open_basedir', '/'))]);
            PHP, workers: 1);

        self::assertPrints("\"\"\ntrue\n[false,false]", $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testConstants(array $ini): void
    {
        $this->directory->write('defines.php', '<?php
            const FROM_FILE = 1; define("ALSO", 2); return 2 + FROM_FILE;');
        $php = $this->script(<<<'PHP'
            $read = fn (string $name) => defined($name) ? constant($name) : 'undefined';
            show(fn () => run($read, 'LATER'));
            define('LATER', ['a' => 1.5]);
            define('LOG', fopen('php://memory', 'w'));
            $file = getenv('FLAGS') . '/defines.php';
            require $file;
            show(fn () => [run($read, 'LATER'), run(fn () => require_once $file)]);
            show(fn () => run(fn () => (int) constant('LOG')));
            run(fn () => define('OWN', 'worker') && OWN);
            define('OWN', 'caller');
            show(fn () => run(fn () => eval('return OWN;')));
            PHP, workers: 1)->ini($ini);

        self::assertPrints(<<<'TEXT'
            "undefined"
            [{"a":1.5},3]
            AsyncException: Async task failed: [Error] The caller's constant LOG %s it holds a resource
            "caller"
            TEXT, $php);
    }

    /** @dataProvider Voltaic\Tests\Support\Php::opcacheModes */
    public function testConstantsThatHoldEnums(array $ini): void
    {
        $this->directory->write('status.php', '<?php enum Status: int { case Open = FIRST; case Paid = 2; }');
        $php = $this->script(<<<'PHP'
            define('FIRST', 1);
            require getenv('FLAGS') . '/status.php';
            eval('enum Evaluated { case One; }');
            define('INITIAL', Status::Open);
            define('NEXT', ['open' => [Status::Paid]]);
            define('UNLOADABLE', Evaluated::One);
            $check = fn () => [INITIAL === Status::Open, INITIAL->value, NEXT['open'][0] instanceof Status];
            show(fn () => run($check));
            define('LATER', Status::Paid);
            show(Voltaic\offload(fn () => [LATER === Status::Paid, Voltaic\offload($check)->await()])->await(...));
            show(fn () => run(fn () => UNLOADABLE->name));
            PHP, workers: 1)->ini($ini);

        self::assertPrints(<<<'TEXT'
            [true,1,true]
            [true,[true,1,true]]
            AsyncException: Async task failed: [Error] The caller's constant UNLOADABLE %s a case of enum Evaluated
            TEXT, $php);
    }

    public function testGetoptSeesTheCallersArguments(): void
    {
        $this->directory->write('options.php', '<?php echo Voltaic\offload(fn () => getopt("x:"))->await()["x"];');

        self::assertPrints('5', $this->withPool(Php::file("{$this->directory->path}/options.php", '-x', '5')));
    }

    public function testClosingAStandardOutputStreamLeavesTheWorkersOwnOpen(): void
    {
        $result = $this->script(<<<'PHP'
            foreach ([1, 2, 3] as $i) {
                run(fn () => file_put_contents('php://stdout', "out $i,"));
                run(fn () => file_put_contents('php://stderr', "log $i,"));
            }
            PHP, workers: 1)->run();

        self::assertSame(['out 1,out 2,out 3,', 'log 1,log 2,log 3,'], [$result->stdout, $result->stderr]);
    }

    public function testAWarningFromFreeingATasksVariablesReachesTheCaller(): void
    {
        self::assertPrints('{task}(): Write of 4 bytes failed%s', $this->script(<<<'PHP'
            set_error_handler(fn (int $type, string $message) => print $message);
            run(function () {
                $stream = fopen('/dev/full', 'w');
                stream_filter_append($stream, 'convert.base64-encode', STREAM_FILTER_WRITE);
                fwrite($stream, 'a');
            });
            PHP));
    }

    public function testGlobalsAreSeenOrRefusedByName(): void
    {
        $this->directory->write('library.php', '<?php final class Library {
            static function price() { global $rate; return 2 * $rate; }
            static function isThree() { global $rate; return $rate === 3; }
            static function orDefault() { return "rate " . ($GLOBALS["rate"] ?? 0); }
            static function count() { global $calls; return ++$calls; }
        }');
        $php = $this->script(<<<'PHP'
            function rate() { return $GLOBALS['rate']; }
            function unrelated() { global $stream; }
            $stream = fopen('php://memory', 'r');
            run(fn () => require getenv('FLAGS') . '/library.php');
            foreach ([2, 3] as $rate) {
                show(fn () => run(fn () => rate()));
            }
            show(fn () => run(fn () => Library::price()));
            show(fn () => run(fn () => Library::isThree()));
            show(fn () => run(fn () => Library::orDefault()));
            show(fn () => run(function () { global $rate; return [Library::price(), run(fn () => rate())]; }));
            show(fn () => run(function () { global $rate; $rate++; }));
            show(fn () => run(fn () => unrelated()));
            show(fn () => [run(fn () => Library::count()), run(fn () => Library::count())]);
            $calls = 10;
            show(fn () => run(fn () => $GLOBALS['calls']));
            unset($calls);
            show(fn () => run(fn () => Library::count()));
            PHP, workers: 1);

        $absent = "AsyncException: Async task failed: [Error] The caller's global \$rate was not sent to this task: %s";
        self::assertPrints(<<<TEXT
            2
            3
            $absent
            $absent
            $absent
            [6,3]
            AsyncException: Async task failed: [Error] The task changed its copy of the caller's global \$rate, %s
            AsyncException: Cannot send the global \$stream to a worker: it holds a resource
            [1,2]
            10
            3
            TEXT, $php);
    }

    public function testWarningsReachTheCallersErrorHandler(): void
    {
        $php = $this->script(<<<'PHP'
            set_error_handler(function (int $type, string $message, string $file, int $line) {
                echo "$type $message at $line", error_reporting() & $type ? '' : ', silenced', "\n";
            }, E_ALL & ~E_USER_DEPRECATED);
            show(fn () => run(function () {
                foreach ([1, 2] as $round) { trigger_error('twice'); }
                @trigger_error('quiet', E_USER_WARNING);
                @trigger_error('not wanted', E_USER_DEPRECATED);
                run(fn () => trigger_error('nested'));
                $last = error_get_last()['message'];
                set_error_handler(fn () => true);
                trigger_error('handled there');
                return $last;
            }));
            show(fn () => run(fn () => trigger_error('first') && throw new Exception('then this')));
            set_error_handler(fn (int $type, string $message) => throw new ErrorException($message));
            show(fn () => Voltaic\offload(fn () => [][0])->await());
            PHP);

        self::assertPrints(<<<'TEXT'
            1024 twice at 5
            1024 twice at 5
            512 quiet at 6, silenced
            1024 nested at 8
            "nested"
            1024 first at 14
            AsyncException: Async task failed: [Exception] then this
            ErrorException: Undefined array key 0
            TEXT, $php);
    }

    public function testWarningsOfADroppedResultAreLogged(): void
    {
        $log = $this->directory->path . '/log';
        $php = $this->script(<<<'PHP'
            set_error_handler(fn (int $type, string $message) => print "$message\n");
            oxphp_async(function () {
                foreach ([1, 2] as $round) { trigger_error('never awaited'); }
                @trigger_error('silenced');
            });
            $ids = [oxphp_async(fn () => throw new Exception('first')), oxphp_async(fn () => [][0])];
            run(fn () => trigger_error('awaited'));
            show(fn () => oxphp_async_await_all($ids));
            PHP, workers: 1)->ini(['error_log' => $log]);

        self::assertPrints("awaited\nAsyncException: %s first", $php);
        self::assertStringMatchesFormat(<<<'TEXT'
            [%s] PHP Warning:  Undefined array key 0 in %s on line 6
            [%s] PHP Notice:  never awaited in %s on line 3 (2 times)
            TEXT, file_get_contents($log));
    }

    public function testStandardInputIsRefusedByName(): void
    {
        $php = $this->script(<<<'PHP'
            show(fn () => run(fn () => fgets(STDIN)));
            show(fn () => run(fn () => file_get_contents('php://stdin')));
            show(fn () => run(fn () => fgets(fopen('PHP://fd/0', 'r'))));
            show(fn () => run(fn () => file('php://filter/read=string.rot13/resource=php://stdin')));
            show(fn () => run(fn () => fwrite(fopen('php://memory', 'w'), 'other')));
            echo file_get_contents('php://stdin');
            PHP)->stdin('all here');
        $refusal = "AsyncException: Async task failed: [Error] An async task cannot read the caller's input: %s\n";

        self::assertPrints(str_repeat($refusal, 4) . "5\nall here", $php);
    }

    public function testCommandsGetTheTasksEnvironment(): void
    {
        $php = $this->script(<<<'PHP'
            run(fn () => 1);
            putenv('COLOUR=red');
            show(fn () => run(fn () => exec('echo $COLOUR')));
            show(fn () => run(fn () => putenv('COLOUR=blue') ? exec('echo $COLOUR') : null));
            PHP);

        self::assertPrints("\"red\"\n" . (PHP_ZTS ? '%s environment variable COLOUR, %s' : '"blue"'), $php);
    }

    public function testApcuDoesNotPassForTheCallers(): void
    {
        $php = $this->script(<<<'PHP'
            apcu_store('key', 'value');
            show(fn () => run(fn () => apcu_fetch('key')));
            show(fn () => run(fn () => (new APCUIterator())->getTotalCount()));
            PHP)->ini(['apc.enable_cli' => '1']);
        if (!extension_loaded('apcu')) {
            is_file(ini_get('extension_dir') . '/apcu.so') || self::markTestSkipped('APCu is not installed');
            $php = $php->ini(['extension' => 'apcu']);
        }

        $refusal = 'AsyncException: Async task failed: [Error] APCu cannot be used in an async task: %s';
        self::assertPrints(PHP_ZTS ? "\"value\"\n1" : "$refusal\n$refusal", $php);
    }
}
