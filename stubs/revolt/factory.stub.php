<?php

/** @generate-class-entries */

namespace Revolt\EventLoop;

final class DriverFactory
{
    public function create(): Driver
    {
    }
}
