<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

/** For programs that name it. It wraps the native loop: ext-event is not used, and there is no EventBase to hand out. */
final class EventDriver extends ForwardingDriver
{
    public static function isSupported(): bool
    {
        return true;
    }
}
