<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Revolt\EventLoop\Driver;
use Voltaic\Tests\Support\WrappingDriver;

final class ForeignDriverTest extends LendingTest
{
    protected function createDriver(): Driver
    {
        return new WrappingDriver(parent::createDriver(), static fn () => null);
    }
}
