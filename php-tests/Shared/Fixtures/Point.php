<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared\Fixtures;

use OxPHP\Shared\Shareable;

class Point implements Shareable
{
    public readonly int $neverSet;

    public function __construct(private readonly int $x, protected readonly mixed $y)
    {
    }
}
