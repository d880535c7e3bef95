<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;

/** The extension is loaded, or switched off, after PHP has started. */
final class StartupTest extends TestCase
{
    private const PROGRAM = 'echo Amp\async(fn () => Amp\delay(0) ?? ini_get("voltaic.enabled"))->await(),
        (new ReflectionClass(Amp\Future::class))->isInternal() ? " ours" : " theirs";';

    private static function module(): string
    {
        preg_match('~/.*/voltaic\.so$~m', file_get_contents('/proc/self/maps'), $path);
        return $path[0];
    }

    public function testDlIsRefused(): void
    {
        $options = Php::options(['extension_dir' => dirname(self::module()), 'display_errors' => '1']);
        $code = 'echo json_encode([dl("voltaic"), extension_loaded("voltaic"), function_exists("Amp\async")]);';
        $result = (new Process([...Environment::wrapper(), PHP_BINARY, '-n', ...$options, '-r', $code]))->wait();
        self::assertStringContainsString('dl(): Voltaic must be loaded as PHP starts: add extension=', $result->stdout);
        self::assertStringEndsWith('[false,false,false]', $result->stdout);
    }

    /**
     * @testWith [["with", "without"]]
     *           [["without", "with"]]
     */
    public function testItStaysOffWhenOnePoolLoadsIt(array $order): void
    {
        $pools = ['with' => 'php_admin_value[extension] = ' . self::module(), 'without' => ''];
        $fpm = new Fpm(Php::OPCACHE['opcache on'], pools: $pools, withIniFiles: false);
        foreach ([...$order, ...$order] as $pool) {
            self::assertStringEndsWith(' theirs', $fpm->code(self::PROGRAM, pool: $pool));
        }
        $info = $fpm->code('(new ReflectionExtension("voltaic"))->info();', pool: 'with');
        self::assertStringContainsString('disabled, because one php-fpm pool loaded it', $info);
        self::assertStringContainsString('Voltaic stays off: one php-fpm pool loaded it', $fpm->log());
        $fpm->stop();
    }

    public function testOnePoolCannotSwitchItOff(): void
    {
        $fpm = new Fpm(pools: ['test' => 'php_admin_flag[voltaic.enabled] = off']);
        self::assertSame('1 ours', $fpm->code(self::PROGRAM));
        self::assertStringContainsString('voltaic.enabled can be set only in php.ini', $fpm->log());
        $fpm->stop();
    }
}
