<?php

/** @generate-class-entries */

namespace Amp;

trait ForbidCloning
{
    final protected function __clone()
    {
    }
}

trait ForbidSerialization
{
    final public function __serialize(): never
    {
    }

    final public function __unserialize(array $data): never
    {
    }
}
