<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;

final class SettingsTest extends TestCase
{
    private const VALUES = [
        'voltaic.stall_threshold_ms' => [
            'good' => ['', '0', 'Off', '250', ' 250 ', '250ms', '"250 ms"'],
            'bad' => ['-1', '0.5', '2s', 'ms', 'on', '99999999999999999999', "5\0"],
        ],
        'voltaic.dump_signal' => [
            'good' => ['', '0', 'off', 'USR1', 'sigusr2', 'SIGQUIT', '12', '40'],
            'bad' => ['SIG', 'KILL', '9', '11', '-1', '32', '1000', 'USR3'],
        ],
    ];

    public function testValuesAsPeopleTypeThem(): void
    {
        foreach (self::VALUES as $name => ['good' => $good, 'bad' => $bad]) {
            foreach ($bad as $value) {
                error_clear_last();
                self::assertFalse(@ini_set($name, $value), "$name=$value");
                self::assertStringStartsWith("$name must be", error_get_last()['message']);
            }
            foreach ($good as $value) {
                self::assertNotFalse(ini_set($name, $value), "$name=$value");
            }
            ini_restore($name);
        }
    }

    public function testBadValueAtStartupWarnsAndLeavesItOff(): void
    {
        $result = Php::code('Amp\delay(0); var_dump(ini_get("voltaic.dump_signal"));')
            ->ini(['voltaic.dump_signal' => 'USR3', 'display_startup_errors' => '1'])->run();
        self::assertStringContainsString('voltaic.dump_signal must be the name or number', $result->stdout);
        self::assertStringEndsWith("string(0) \"\"\n", $result->stdout);
    }

    public function testExtensionInfo(): void
    {
        $info = Php::code('(new ReflectionExtension("voltaic"))->info();')->output();
        self::assertMatchesRegularExpression('/^libevent version => 2\.\d+/m', $info);
        self::assertStringContainsString("libevent backend => epoll\n", $info);
        self::assertStringContainsString('worker => ' . (PHP_ZTS ? 'thread' : 'process'), $info);
        self::assertStringContainsString("voltaic.stall_threshold_ms => 0 => 0\n", $info);
    }
}
