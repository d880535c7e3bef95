<?php

/** @generate-class-entries */

namespace Amp;

trait ForbidCloning
{
    /** @return void */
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
