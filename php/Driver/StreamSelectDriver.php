<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

use Voltaic\NativeDriver;

/** For programs that name it. It is the native loop, and so has no limit of 1,024 descriptors. */
final class StreamSelectDriver extends NativeDriver
{
}
