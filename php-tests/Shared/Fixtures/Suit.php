<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared\Fixtures;

use OxPHP\Shared\Shareable;

enum Suit implements Shareable
{
    case Hearts;
    case Spades;
}
