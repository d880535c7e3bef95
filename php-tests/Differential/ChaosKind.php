<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Voltaic\Tests\Support\Php;

/**
 * Destructors that throw are kept apart from the JIT and from generators with `finally`, because PHP itself crashes
 * on those pairs once the collector is what calls the destructor.
 */
enum ChaosKind: string
{
    case Jit = 'jit';
    case Throwing = 'throwing';

    public function settings(): array
    {
        return ['zend.exception_ignore_args' => 0] + match ($this) {
            self::Jit => Php::OPCACHE['JIT'],
            // Some releases give a closing fiber's exit a dynamic property, to chain an exception to it.
            self::Throwing => ['error_reporting' => E_ALL & ~E_DEPRECATED],
        };
    }
}
