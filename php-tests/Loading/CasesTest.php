<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\CaseFile;
use Voltaic\Tests\Support\Environment;

/** Programs that must behave the same wherever the extension is loaded: cases/NAME.php prints cases/NAME.out. */
final class CasesTest extends TestCase
{
    /** @dataProvider cases */
    public function testCase(string $path): void
    {
        $needsXdebug = preg_match('~^// options: .*zend_extension=xdebug~m', file_get_contents($path));
        if ($needsXdebug && !Environment::hasSharedExtension('xdebug')) {
            self::markTestSkipped('This PHP has no Xdebug');
        }
        CaseFile::assertPasses($path);
    }

    public static function cases(): iterable
    {
        return CaseFile::in(__DIR__ . '/cases');
    }
}
