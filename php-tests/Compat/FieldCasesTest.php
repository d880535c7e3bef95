<?php

declare(strict_types=1);

namespace Voltaic\Tests\Compat;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TestCase;

/** Programs modelled on public bug reports: cases/NAME.php must print cases/NAME.out. */
final class FieldCasesTest extends TestCase
{
    private const BEYOND_THE_ORIGINALS = [
        'descriptors-above-1024',
        'huge-timers-sleep',
        'long-future-chain',
        'many-waiting-tasks',
    ];

    /** @dataProvider cases */
    public function testCase(string $name): void
    {
        if (!Environment::isNative() && in_array($name, self::BEYOND_THE_ORIGINALS, true)) {
            self::markTestSkipped('The originals fail this case');
        }
        if ($name === 'many-waiting-tasks' && !Environment::canParkMany()) {
            self::markTestSkipped('Needs the direct coroutine switch and no memory checker');
        }
        if ($name === 'huge-timers-sleep' && Environment::isInstrumented()) {
            self::markTestSkipped('It measures CPU time, which a memory checker distorts');
        }
        self::assertStringEqualsFile(__DIR__ . "/cases/$name.out", Php::file(__DIR__ . "/cases/$name.php")->output());
    }

    public static function cases(): iterable
    {
        foreach (glob(__DIR__ . '/cases/*.php') as $path) {
            yield basename($path, '.php') => [basename($path, '.php')];
        }
    }
}
