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
        self::assertAgreement(new Comparison($mode), $first, $count);
    }

    /** @dataProvider chaoticBatches */
    public function testChaoticProgramsRunToTheirEnd(ChaosKind $kind, Mode $mode, int $first, int $count): void
    {
        self::assertAgreement(new Comparison($mode, chaos: $kind), $first, $count);
    }

    public static function chaoticBatches(): iterable
    {
        yield 'JIT' => [ChaosKind::Jit, Mode::Plain, 1, 15];
        yield 'throwing destructors' => [ChaosKind::Throwing, Mode::Plain, 101, 15];
        yield 'wrapped driver' => [ChaosKind::Jit, Mode::Wrapped, 201, 5];
    }

    public static function batches(): iterable
    {
        yield 'default driver' => [Mode::Plain, 1, 400];
        yield 'wrapped driver' => [Mode::Wrapped, 1001, 150];
        yield 'select driver' => [Mode::Select, 2001, 100];
    }

    private static function assertAgreement(Comparison $comparison, int $first, int $count): void
    {
        $differences = $comparison->differences($first, $count);
        $seed = array_key_first($differences);
        self::assertCount(0, $differences, $differences ? $comparison->explain($seed, $differences[$seed]) : '');
    }
}
