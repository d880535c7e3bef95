<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Http\Server\Driver\DefaultHttpDriverFactory;
use Voltaic\Http\DriverFactory;

// The project that supplies amphp/http-server need not have our package.
spl_autoload_register(static function (string $class): void {
    if (str_starts_with($class, 'Voltaic\Http\\')) {
        require __DIR__ . '/../../php/' . strtr(substr($class, strlen('Voltaic\\')), '\\', '/') . '.php';
    }
});

/** Voltaic's HTTP driver if the variable DRIVER is "voltaic", and otherwise the library's. */
function driverFactoryClass(): string
{
    return getenv('DRIVER') === 'voltaic' ? DriverFactory::class : DefaultHttpDriverFactory::class;
}
