<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared\Fixtures;

use OxPHP\Shared\Shareable;

final class Mutable implements Shareable
{
    public int $count = 0;
}
