<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

use Voltaic\NativeDriver;

/** For programs that name it. It is the native loop: ext-event is not used, and there is no EventBase to hand out. */
final class EventDriver extends NativeDriver
{
    public static function isSupported(): bool
    {
        return true;
    }
}
