<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Our names are hidden from the compiler, but never from PHP code that runs in the middle of a compilation. */
final class CompilingTest extends TestCase
{
    private const DEPRECATED = 'function first($a = 1, $b) {} function second($a = 1, $b) {}';

    /**
     * The program must print what it does on the originals. It has FILE to include, and check() to call.
     *
     * @dataProvider programs
     */
    public function testSameAsTheOriginals(string $included, string $code, string $expected): void
    {
        $directory = new TemporaryDirectory();
        $file = $directory->write('included.php', Php::source($included));
        $program = Php::file($directory->write('main.php', Php::source("const FILE = '$file';" . '
            function check(): string
            {
                [$function, $class] = explode(" ", getenv("NAMES"));
                return function_exists($function) && class_exists($class, false) ? "[present]" : "[missing]";
            }
            class_exists(Amp\Future::class);' . $code)))->env(['NAMES' => 'Amp\delay Amp\Future']);
        foreach ([Php::OPCACHE['opcache off'], Php::OPCACHE['opcache on']] as $opcache) {
            $output = $program->ini(['voltaic.enabled' => '1'] + $opcache)->run()->stdout;
            // Before PHP 8.5, opcache keeps most of the compiler's errors from the program's handler.
            $opcache['opcache.enable'] || self::assertStringContainsString($expected, $output);
            self::assertSame($program->onOriginals()->run()->stdout, $output);
        }
    }

    public static function programs(): array
    {
        return [
            'an error handler' => [self::DEPRECATED, '
                set_error_handler($handler = function (int $level, string $message, string $file, int $line) {
                    echo check(), "$level $message $file $line ", count(debug_backtrace());
                });
                require FILE;
                var_dump(set_error_handler(null) === $handler);', '[present]8192'],
            'one that declines, and removes itself' => [self::DEPRECATED, '
                set_error_handler(function () { echo check(); restore_error_handler(); return false; });
                require FILE;
                var_dump(set_error_handler(null));', '[present]'],
            'one for other levels' => [self::DEPRECATED, '
                set_error_handler(fn () => print("called"), E_WARNING);
                require FILE;
                echo $undefined, check();', 'called[present]'],
            'one that throws' => [self::DEPRECATED, '
                set_error_handler(fn () => throw new Exception(check()));
                try { require FILE; } catch (Exception $e) { echo $e->getMessage(), check(); }', '[present][present]'],
            'one that compiles' => [self::DEPRECATED, '
                set_error_handler(function () { echo eval("return check();"); });
                require FILE;', '[present][present]'],
            'one that is called as a class is linked' => [
                'class Child extends ArrayObject { public function count() { return 0; } }
                class Grandchild extends Base { public function getIterator() {} }', '
                class Base extends ArrayObject {}
                set_error_handler(function () { echo check(); });
                require FILE;',
                '[present][present]',
            ],
            'an output callback' => [self::DEPRECATED, '
                ob_start(fn (string $text) => check() . $text, 1);
                require FILE;', "[present]\nDeprecated"],
            'a shutdown function after a fatal error' => ['function twice($a, $a) {}', '
                register_shutdown_function(function () { echo check(); var_dump(set_error_handler(null)); });
                require FILE;', '[present]NULL'],
        ];
    }

    /** @dataProvider \Voltaic\Tests\Support\Php::opcacheModes */
    public function testScriptWithoutComposerUsesItsSubclassAboveTheDeclaration(array $opcache): void
    {
        $program = Php::code('echo (new Late())->getMessage(); class Late extends Amp\TimeoutException {}');
        self::assertSame('Operation timed out', $program->withoutComposer()->ini($opcache)->output());
    }
}
