<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Settings, forks, requests and memory. */
final class ProcessTest extends SharedTestCase
{
    private const FILL = <<<'PHP'
        try {
            for ($all = []; count($all) < 50; $all[] = new Channel(64));
        } catch (Exception $exception) {
            echo count($all), ' ', $exception::class, ': ', $exception->getMessage();
        }
        PHP;

    public function testNothingIsOpenedUntilItIsNeededAndNothingHasAName(): void
    {
        $output = self::child(<<<'PHP'
            $targets = fn () => array_map(fn ($fd) => @readlink($fd), glob('/proc/self/fd/*'));
            $open = fn () => preg_grep('/memfd|eventfd/', $targets());
            echo count($open()), ' ';
            new Counter();
            echo implode(' ', $open());
            PHP, 2)->output();
        self::assertSame('0 /memfd:voltaic (deleted) anon_inode:[eventfd]', $output);
    }

    /** @dataProvider settings */
    public function testSettings(array $environment, array $ini, string $pattern): void
    {
        self::assertStringMatchesFormat($pattern, self::child(self::FILL)->env($environment)->ini($ini)->output());
    }

    public static function settings(): iterable
    {
        $full = '%sCapacityException: %s';
        yield 'padded' => [['SHARED_MAX_ENTRIES' => " '3'\r"], [], "3 $full(SHARED_MAX_ENTRIES)"];
        yield 'ini wins' => [['SHARED_MAX_ENTRIES' => '3'], ['voltaic.shared_max_entries' => '5'], "5 $full"];
        yield 'units' => [['SHARED_MAX_BYTES' => '16 KiB'], [], "%d {$full}16384 bytes (SHARED_MAX_BYTES)"];
        yield 'slots' => [[], ['voltaic.shared_max_channel_bytes' => '1k'], "0 {$full}at most 32%s"];
        foreach (['many', '-1', '1.5', '5k', '99999999999999999999'] as $bad) {
            $message = "0 %sSharedException: SHARED_MAX_ENTRIES must be a whole number from 1 to %d, \"$bad\" given";
            yield "bad $bad" => [['SHARED_MAX_ENTRIES' => $bad], [], $message];
        }
    }

    public function testAForkedChildCannotTouchItsParentsState(): void
    {
        $output = self::child(<<<'PHP'
            $map = Registry::map('map', fn () => new Map());
            $map->set('key', ['parent']);
            $pool = new Pool(fn () => new stdClass(), null, 1);
            $channel = new Channel(1);
            oxphp_async(fn () => null);
            $receiver = Amp\async(fn () => $channel->recv()->value());
            Revolt\EventLoop::delay(0.002, fn () => Revolt\EventLoop::getDriver()->stop());
            Revolt\EventLoop::run();
            $mutex = new Mutex(1);
            $child = $mutex->withLock(function (&$value) use ($pool) {
                $value++;
                return $pool->with(fn () => (new Once())->getOrInit(pcntl_fork(...)));
            });
            if ($child === 0) {
                try {
                    $map->clear();
                } catch (OxPHP\Shared\StaleHandleException) {
                    echo 'stale ', Registry::map('map', fn () => new Map())->count(), ' ';
                }
                Revolt\EventLoop::run(); // The parent's wait does not keep it running.
                $own = new Channel(1);
                Amp\async(fn () => $own->send(Amp\delay(0.001) ?? 'own '));
                exit($own->recv()->value());
            }
            pcntl_waitpid($child, $status);
            $channel->send($map->get('key')[0]);
            echo $status, ' ', $receiver->await(), ' ', $mutex->withLock(fn ($value) => $value), ' ', $pool->evict();
            PHP, 1)->output();
        self::assertSame('stale 0 own 0 parent 2 1', $output);
    }

    public function testStateOutlivesRequestsAndTheirFatalErrors(): void
    {
        $setUp = self::source(<<<'PHP'
            $mutex = Registry::mutex('mutex', fn () => new Mutex(0));
            $once = Registry::once('once', fn () => new Once(Once\FailureMode::Poison));
            $pool = Registry::pool('pool', fn () => new Pool(fn () => new ArrayObject([1, 2]), null, 1));
            $channel = Registry::channel('channel', fn () => new Channel(1));
            $unnamed = new Map();
            PHP);
        $fpm = new Fpm();
        $fatal = $fpm->code($setUp . <<<'PHP'
            $mutex->withLock(fn (&$value) => $value++);
            Amp\async($channel->recv(...));
            Amp\delay(0);
            $mutex->withLock(fn () => $pool->with(fn () => $once->getOrInit(fn () => eval('function strlen() {}'))));
            PHP);
        $next = $fpm->code($setUp . <<<'PHP'
            $channel->send('item');
            echo $mutex->tryWithLock(fn ($value) => $value), ' ', $once->status()->name, ' ';
            echo count($pool->tryAcquire()->get()), ' ', $channel->tryRecv()->value(), ' ', Registry::count();
            PHP);
        $fpm->stop();
        self::assertStringContainsString('Cannot redeclare', $fatal);
        self::assertSame('1 Uninitialized 2 item 5', $next);
    }

    /** PHP closes streams, and writes sessions, after extensions have ended the request. */
    public function testCodeThatRunsLastLeavesNothingToTheNextRequest(): void
    {
        PHP_DEBUG && self::markTestSkipped('A debug PHP reports what is cached that late, which goes with the heap');
        $script = self::source(<<<'PHP'
            function work(): string
            {
                $channel = new Channel(1);
                $pool = new Pool(fn () => new ArrayObject([1, 2]));
                $results = [$channel->recvTimeout(1), $channel->send(1), $channel->trySend(2)];
                return implode(' ', array_map(fn ($result) => $result->status()->name, $results))
                    . ' ' . $pool->with(count(...));
            }
            class Late
            {
                public $context;

                public function stream_open(): bool
                {
                    return true;
                }

                public function stream_close(): void
                {
                    Registry::map('late', fn () => new Map())->set('work', work());
                }
            }
            stream_wrapper_register('late', Late::class);
            $stream = fopen('late://', 'r');
            $ballast = array_map(fn (int $length) => str_repeat('x', $length % 500), range(0, 5000));
            echo work(), ', ', Registry::map('late', fn () => new Map())->pop('work');
            PHP);
        $fpm = new Fpm();
        $outputs = [$fpm->code($script), $fpm->code($script), $fpm->code($script)];
        $fpm->stop();
        $work = 'Timeout Ok Full 2';
        self::assertSame(["$work, ", "$work, $work", "$work, $work"], $outputs);
    }

    /** @group slow */
    public function testValgrindGetsAnArenaThatItCanRead(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('One memory checker is enough');
        $size = <<<'PHP'
            new Counter();
            preg_match('/^(\w+)-(\w+) .*memfd:voltaic/m', file_get_contents('/proc/self/maps'), $range);
            echo hexdec($range[2]) - hexdec($range[1]) >> 20;
            PHP;
        $script = new TemporaryDirectory();
        $path = $script->write('size.php', Php::source(self::source($size)));
        $valgrind = new Process(['valgrind', '-q', '--tool=none', PHP_BINARY, $path], ['LD_PRELOAD' => null]);
        self::assertSame('128', $valgrind->wait()->stdout);
    }

    public function testMemoryStaysFlat(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('A memory checker holds on to freed memory');
        $output = self::child(<<<'PHP'
            $channel = new Channel(8);
            $cycle = function (int $times) use ($channel) {
                while ($times--) {
                    ($map = new Map())->set('a key that is not inline', [new Counter(), str_repeat('x', $times % 300)]);
                    $channel->send($map);
                    $channel->recv();
                }
                preg_match('/RssShmem:\s+(\d+)/', file_get_contents('/proc/self/status'), $shared);
                return [(int) $shared[1], memory_get_usage(true), Registry::memoryUsage()];
            };
            $cycle(1000);
            var_export($cycle(1000) === $cycle(100_000));
            PHP)->output();
        self::assertSame('true', $output);
    }

    public function testTheByteLimitHoldsWheneverAnythingGrows(): void
    {
        $php = self::child(<<<'PHP'
            $text = str_repeat('x', 1000);
            [$map, $channel, $mutex, $once] = [new Map(), new Channel(1000), new Mutex(''), new Once()];
            $fills = [
                'values' => [fn ($i) => $map->set($i, $text), $map->clear(...)],
                'table' => [fn ($i) => $map->set($i, 1), $map->clear(...)],
                'keys' => [fn ($i) => $map->set("$text$i", 1), $map->clear(...)],
                'one value' => [fn ($i) => $map->set(0, str_repeat($text, $i)), fn () => $map->set(0, $text)],
                'channel' => [fn () => $channel->send($text), fn () => $channel->recvMany(0, 1)],
                'mutex' => [
                    fn () => $mutex->withLock(fn (&$all) => $all .= $text),
                    fn () => $mutex->withLock(fn (&$all) => $all = substr($all, 0, 2000)),
                ],
                'once' => [fn () => $once->trySet(str_repeat($text, 300)), fn () => $once->trySet($text)],
            ];
            foreach ($fills as $name => [$grow, $shrink]) {
                try {
                    for ($i = 0; Registry::memoryUsage() <= 256 << 10; $i++) {
                        $grow($i);
                    }
                } catch (OxPHP\Shared\CapacityException $e) {
                    echo str_contains($e->getMessage(), 'SHARED_MAX_BYTES') ? "$name, " : $e;
                }
                $shrink();
            }
            PHP)->env(['SHARED_MAX_BYTES' => '256K']);
        self::assertSame('values, table, keys, one value, channel, mutex, once, ', $php->output());
    }

    public function testWhatAPoolsFactoryCapturesCountsTowardsTheByteLimit(): void
    {
        $php = Php::code(<<<'PHP'
            $text = str_repeat('x', 1 << 20);
            $pools = array_map(fn () => new OxPHP\Shared\Pool(fn () => $text), range(1, 3));
            echo OxPHP\Shared\Registry::memoryUsage() >> 20;
            PHP);
        self::assertSame('3', $php->output());
    }

    /** One value in each 64 KiB keeps all of it in use, however little the values come to. */
    public function testTheByteLimitCountsTheGapsBetweenValues(): void
    {
        $php = self::child(<<<'PHP'
            $map = new Map();
            try {
                for ($size = 1000; $size < 16000; $size = (int) ($size * 1.3)) {
                    for ($i = 0; $i * $size < 4e6; $i++) {
                        $map->set("$size $i", str_repeat('x', $size));
                    }
                    while ($i-- > 0) {
                        $i % intdiv(50000, $size) && $map->remove("$size $i");
                    }
                }
            } catch (OxPHP\Shared\CapacityException) {
                echo Registry::memoryUsage() < 6 << 20 ? 'refused, ' : 'full, ';
            }
            $map->clear();
            echo $map->setMany(array_fill(0, 70, str_repeat('x', 100_000)));
            PHP)->env(['SHARED_MAX_BYTES' => '8M']);
        self::assertSame('refused, 70', $php->output());
    }
}
