<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

/** Shows when a value is released. */
final class OnDestruct
{
    public mixed $held = null;

    public function __construct(private readonly \Closure $action)
    {
    }

    public function __destruct()
    {
        ($this->action)();
    }
}
