<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Revolt\EventLoop\Driver;
use Voltaic\Tests\Support\WrappingDriver;

/** The same on an event loop driver written in PHP. */
final class ForeignDriverTest extends SocketTest
{
    protected function createDriver(): Driver
    {
        return new WrappingDriver(parent::createDriver(), static fn () => null);
    }
}
