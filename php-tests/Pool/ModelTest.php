<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Revolt\EventLoop;
use Voltaic\Tests\Support\TestCase;
use Voltaic\Tests\Support\WrappingDriver;

final class ModelTest extends TestCase
{
    /** VOLTAIC_POOL_SEEDS asks for a longer run. */
    public function testRandomUseBreaksNoRule(): void
    {
        $seen = [];
        for ($seed = 1; $seed <= (getenv('VOLTAIC_POOL_SEEDS') ?: 120); ++$seed) {
            self::resetLoop();
            $seed % 4 || EventLoop::setDriver(new WrappingDriver(EventLoop::getDriver(), static fn () => null));
            $model = new Model($seed);
            $model->run(400);
            self::assertSame([], $model->violations, "seed $seed");
            $seen += $model->seen;
        }
        self::assertCount(6, $seen, 'Some outcome never came up: ' . json_encode($seen));
    }
}
