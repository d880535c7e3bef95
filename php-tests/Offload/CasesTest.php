<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\CaseFile;

/**
 * Runs the programs in cases/, and in cases/slow/ those that take more than half a second.
 * One with the line "// needs: processes" is skipped where the workers are threads.
 */
final class CasesTest extends OffloadTestCase
{
    public static function quickCases(): iterable
    {
        return CaseFile::in(__DIR__ . '/cases');
    }

    public static function slowCases(): iterable
    {
        return CaseFile::in(__DIR__ . '/cases/slow');
    }

    /** @dataProvider quickCases */
    public function testCase(string $path): void
    {
        preg_match('~^// needs: processes$~m', file_get_contents($path)) && self::needProcesses();
        CaseFile::assertPasses($path);
    }

    /**
     * @dataProvider slowCases
     * @group slow
     */
    public function testSlowCase(string $path): void
    {
        $this->testCase($path);
    }
}
