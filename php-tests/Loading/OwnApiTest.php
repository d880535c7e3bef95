<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;

/** Offload and pools, in a program that runs on its own Amp or Revolt. */
final class OwnApiTest extends TestCase
{
    private static function output(Vendor $vendor, string $code, array $ini = []): string
    {
        return $vendor->program($code)->ini($ini)->output();
    }

    public static function releases(): array
    {
        return [
            'a newer Amp' => ['withNewerAmp', Php::OPCACHE['opcache off']],
            'a newer Amp, with opcache' => ['withNewerAmp', Php::OPCACHE['opcache on']],
            'a newer Revolt' => ['withNewerRevolt', Php::OPCACHE['opcache off']],
            'a newer Revolt, with the JIT' => ['withNewerRevolt', Php::OPCACHE['JIT']],
        ];
    }

    /**
     * @dataProvider releases
     * @group slow
     */
    public function testTasksRunOnTheProgramsCopy(string $release, array $opcache): void
    {
        $code = '
            $task = function (int $number): string {
                $future = Amp\async(fn () => Amp\delay(0.001) ?? $number);
                oxphp_sleep(0.001);
                return $future->await() . ((new ReflectionObject($future))->isInternal() ? " ours" : " theirs");
            };
            echo implode(", ", oxphp_async_await_all([oxphp_async($task, 1), oxphp_async($task, 2)]));';
        self::assertSame('1 theirs, 2 theirs', self::output((new Vendor())->$release(), $code, $opcache));
    }

    /** @dataProvider releases */
    public function testWaitsShareTheProgramsLoop(string $release, array $opcache): void
    {
        $code = '
            $pool = new Async\Pool(fn () => new stdClass(), max: 1);
            $held = $pool->acquire();
            $stop = new Amp\DeferredCancellation();
            Revolt\EventLoop::defer(fn () => $stop->cancel());
            try {
                $pool->acquire(cancellation: $stop->getCancellation());
            } catch (Amp\CancelledException) {
                echo "cancelled ";
            }
            Revolt\EventLoop::delay(0.001, fn () => $pool->release($held));
            echo implode(" ", Amp\Future\await([
                Amp\async(fn () => $pool->with(fn () => "lent")),
                Voltaic\offload(fn () => "offloaded", new Amp\NullCancellation()),
            ]));';
        $words = explode(' ', self::output((new Vendor())->$release(), $code, $opcache));
        self::assertEqualsCanonicalizing(['cancelled', 'lent', 'offloaded'], $words);
    }

    public function testWaitsOnAnotherMajorVersionOfRevolt(): void
    {
        $vendor = (new Vendor())->version(Vendor::REVOLT, 'v2.0.0');
        self::assertSame('ab', self::output($vendor, 'Amp\async(fn () => print("a")); oxphp_sleep(0.001); echo "b";'));

        foreach (['Driver.php', 'Internal/AbstractDriver.php'] as $file) {
            $vendor->edit("revolt/event-loop/src/EventLoop/$file", '~function delay\(.*\): \Kstring~', 'string|int');
        }
        $message = self::output($vendor, 'try { oxphp_sleep(0.001); } catch (Error $e) { echo $e->getMessage(); }');
        self::assertMatchesRegularExpression("~^Cannot wait on the program's .*1\.0\.9.*2\.0\.0~", $message);
    }

    public function testAmp2ProgramOffloads(): void
    {
        $bootstrap = 'error_reporting(E_ALL & ~E_DEPRECATED);
            require "/usr/share/php/Amp/functions.php";
            require "/usr/share/php/Amp/Internal/functions.php";
            require "/usr/share/php/Amp/autoload.php";';
        $vendor = (new Vendor())->write('autoload.php', Php::source($bootstrap));
        $code = 'echo oxphp_async_await(oxphp_async(fn () => json_encode([
            Amp\Promise\wait(Amp\delay(1)), function_exists("Amp\async"), class_exists("Revolt\EventLoop"),
        ])));';
        $output = self::output($vendor, $code, ['voltaic.worker_bootstrap' => $vendor->autoloader]);
        self::assertSame('[null,false,false]', $output);
    }
}
