<?php

declare(strict_types=1);

namespace Voltaic\Tests\Package;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;

/** php-tests/Install covers a PHP that lacks the extension. */
final class ExtensionCheckTest extends TestCase
{
    private const CHECK = __DIR__ . '/../../php/check-extension.php';

    public function testPackageAsksForThisVersion(): void
    {
        $manifest = json_decode(file_get_contents(__DIR__ . '/../../composer.json'), true);
        self::assertSame(phpversion('voltaic'), $manifest['require']['ext-voltaic']);
        self::assertSame('', Php::file(self::CHECK)->withoutComposer()->output());
    }

    public function testDisabledExtension(): void
    {
        $result = Php::file(self::CHECK)->withoutComposer()->onOriginals()->run();
        self::assertStringContainsString('it is disabled. Set voltaic.enabled=1', $result->stdout);
    }

    public function testOtherVersion(): void
    {
        $version = phpversion('voltaic');
        $result = Php::code(str_replace($version, '99.0.0', file_get_contents(self::CHECK)))->withoutComposer()->run();
        self::assertStringContainsString("version $version is loaded. Install version 99.0.0", $result->stdout);
    }
}
