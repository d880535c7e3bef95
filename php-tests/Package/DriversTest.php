<?php

declare(strict_types=1);

namespace Voltaic\Tests\Package;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;

/** The drivers of php/, without the originals that the rest of the suite has beside it. */
final class DriversTest extends TestCase
{
    private static function program(string $code): Php
    {
        return Php::code('
            use Revolt\EventLoop;
            use Revolt\EventLoop\Driver;
            spl_autoload_register(fn ($class) => require $argv[1] . basename(strtr($class, "\\\\", "/")) . ".php");
        ' . $code)->arguments(__DIR__ . '/../../php/Driver/')->withoutComposer();
    }

    /**
     * @testWith ["StreamSelectDriver", "", "StreamSelectDriver"]
     *           ["EventDriver", "", "EventDriver"]
     *           ["EventDriver", "1", "TracingDriver"]
     */
    public function testNamedDriverRunsEveryKindOfCallback(string $named, string $trace, string $chosen): void
    {
        $output = self::program('
            $once = fn (string $text) => function (string $id) use ($text) {
                EventLoop::cancel($id);
                echo $text;
            };
            [$left, $right] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            fwrite($left, "x");
            $steps = [
                fn () => EventLoop::queue(fn ($text) => print $text, text: "queue "),
                fn () => EventLoop::defer($once("defer ")),
                fn () => EventLoop::delay(0, $once("delay ")),
                fn () => EventLoop::repeat(0, $once("repeat ")),
                fn () => EventLoop::onReadable($right, $once("read ")),
                fn () => EventLoop::onWritable($right, $once("write ")),
                fn () => [EventLoop::onSignal(SIGUSR1, $once("signal ")), EventLoop::defer(function () {
                    posix_kill(getmypid(), SIGUSR1);
                })],
            ];
            foreach ($steps as $step) {
                $step();
                EventLoop::run();
            }
            echo Amp\async(fn () => Amp\delay(0) ?? EventLoop::getDriver()::class)->await();
        ')->env(['REVOLT_DRIVER' => "Revolt\\EventLoop\\Driver\\$named", 'REVOLT_DRIVER_DEBUG_TRACE' => $trace]);
        $expected = "queue defer delay repeat read write signal Revolt\\EventLoop\\Driver\\$chosen";
        self::assertSame($expected, $output->output());
    }

    public function testEvAndUvReportThatTheyAreUnsupported(): void
    {
        $output = self::program('
            echo json_encode([Driver\EventDriver::isSupported(), Driver\EvDriver::isSupported()]);
            try {
                new Driver\UvDriver();
            } catch (EventLoop\UnsupportedFeatureException $exception) {
                echo $exception->getMessage();
            }
        ')->output();
        self::assertStringStartsWith('[true,false]Revolt\EventLoop\Driver\UvDriver is not supported', $output);
    }

    public function testTracingDriverExplainsLiveAndRecentCallbacksAndForgetsTheRest(): void
    {
        $output = self::program('
            EventLoop::setDriver($driver = new Driver\TracingDriver(new Voltaic\NativeDriver()));
            function keep() { return EventLoop::delay(600, fn () => null); }
            function drop($id) { EventLoop::cancel($id); return $id; }
            [keep(), EventLoop::disable(keep()), EventLoop::unreference(keep()), $old = drop(keep())];
            for ($i = 0; $i < 2500; $i++) {
                $recent = drop(keep());
            }
            echo $driver->dump();
            foreach ([$recent, $old] as $id) {
                try {
                    EventLoop::reference($id);
                } catch (EventLoop\InvalidCallbackError $error) {
                    echo "|", $error->getMessage();
                }
            }
        ')->output();
        [$dump, $recent, $old] = explode('|', $output);
        self::assertSame(1, substr_count($dump, 'Callback identifier'));
        self::assertMatchesRegularExpression('/identifier: a\r\n#0 .*Driver.*delay\(\).* keep\(\)/s', $dump);
        self::assertMatchesRegularExpression('/Creation trace:.* keep\(.*Cancellation trace:.* drop\(/s', $recent);
        self::assertStringContainsString('No creation trace', $old);
    }
}
