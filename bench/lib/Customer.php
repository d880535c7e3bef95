<?php

declare(strict_types=1);

namespace Voltaic\Bench;

/** A small object of an application. */
final class Customer
{
    public function __construct(public readonly int $id, private string $name, protected float $balance)
    {
    }
}
