<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Revolt\EventLoop\Driver;
use Revolt\EventLoop\DriverFactory;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Voltaic\Tests\Support\WrappingDriver;

/** The driver that programs run on. */
enum Mode: string
{
    case Plain = 'plain';
    case Wrapped = 'wrapped';
    case Select = 'select';

    /** @param \Closure(string): void $note adds to the trace */
    public function createDriver(\Closure $note): Driver
    {
        return match ($this) {
            self::Plain => (new DriverFactory())->create(),
            self::Select => new StreamSelectDriver(),
            self::Wrapped => new WrappingDriver(
                (new DriverFactory())->create(),
                fn (string $method) => $method === 'queue' && $note('wrapper saw queue'),
            ),
        };
    }
}
