<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

/** For programs that name it. It wraps the native loop, and so has no limit of 1,024 descriptors. */
final class StreamSelectDriver extends ForwardingDriver
{
}
