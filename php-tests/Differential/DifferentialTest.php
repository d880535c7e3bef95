<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\TestCase;

final class DifferentialTest extends TestCase
{
    /** @dataProvider batches */
    public function testRandomProgramsLeaveTheSameTraceAsOnTheOriginals(Mode $mode, int $first, int $count): void
    {
        self::assertTrue(Environment::isNative(), 'Without the extension there is nothing to compare');
        $comparison = new Comparison($mode);
        $differences = $comparison->differences($first, $count);
        $seed = array_key_first($differences);
        self::assertCount(0, $differences, $differences ? $comparison->explain($seed, $differences[$seed]) : '');
    }

    public static function batches(): iterable
    {
        yield 'default driver' => [Mode::Plain, 1, 400];
        yield 'wrapped driver' => [Mode::Wrapped, 1001, 150];
        yield 'select driver' => [Mode::Select, 2001, 100];
    }
}
