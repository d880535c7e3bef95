<?php

declare(strict_types=1);

namespace Voltaic\Tests\Docs;

use PHPUnit\Framework\TestCase;

/** Holds docs/settings.md to the extension. */
final class SettingsTest extends TestCase
{
    public function testTheIniSettingsAreThoseOfTheExtension(): void
    {
        self::assertEqualsCanonicalizing(array_keys(ini_get_all('voltaic')), self::listed('voltaic\.\w+'));
    }

    public function testEveryVariableThatTheExtensionReadsIsListed(): void
    {
        $source = implode(array_map(file_get_contents(...), glob(Manual::ROOT . '/ext/*/*.c')));
        preg_match_all('/(?|vt_getenv\("(\w+)"\)|"(\w+)", VT_SETTING_)/', $source, $read);

        self::assertNotEmpty($read[1]);
        self::assertSame([], array_diff($read[1], self::listed('[A-Z_]+')));
    }

    /** @return list<string> the names that have a table cell to themselves */
    private static function listed(string $pattern): array
    {
        preg_match_all("/\\| `($pattern)` (?=\\|)/", file_get_contents(Manual::ROOT . '/docs/settings.md'), $names);
        return $names[1];
    }
}
