<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

final class UvDriver extends UnsupportedDriver
{
}
