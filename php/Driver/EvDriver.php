<?php

declare(strict_types=1);

namespace Revolt\EventLoop\Driver;

final class EvDriver extends UnsupportedDriver
{
}
