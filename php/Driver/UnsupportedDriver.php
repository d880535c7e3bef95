<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

use Revolt\EventLoop\UnsupportedFeatureException;
use Voltaic\NativeDriver;

/**
 * Libraries that meet one of these drivers use its handle with another extension, so ours cannot pose as them.
 *
 * @internal
 */
abstract class UnsupportedDriver extends ForwardingDriver
{
    public function __construct()
    {
        throw new UnsupportedFeatureException(
            static::class . ' is not supported by Voltaic: unset REVOLT_DRIVER, or use ' . NativeDriver::class,
        );
    }

    public static function isSupported(): bool
    {
        return false;
    }
}
