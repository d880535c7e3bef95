<?php

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Amp\Cancellation;
use Amp\CompositeException;
use Amp\Future;
use Voltaic\Tests\Support\OnDestruct;

/** Renders values for a trace, without what must differ: the places and stack traces of the library's own code. */
final class Description
{
    private const MESSAGE_RULES = [
        "/(event loop callback )(?!.*?eval\(\)'d code:\d+; use).*?(; use Revolt)/s" => '$1<library>$2',
        '/(incorrectly unreferenced\/canceled watcher\):).*/s' => '$1',
        '/ defined in \S+ : eval/' => ' defined in eval',
        "/(Can't call )\S+(::run)/" => '$1Driver$2',
    ];

    public static function of(mixed $value): string
    {
        return match (true) {
            is_array($value) => self::ofArray($value),
            $value instanceof \Throwable => self::ofThrowable($value),
            $value instanceof OnDestruct => $value->held,
            $value instanceof Future => $value->isComplete() ? 'complete future' : 'pending future',
            $value instanceof Cancellation => 'cancellation',
            $value instanceof \UnitEnum => $value->name,
            is_object($value) => $value::class,
            default => json_encode($value),
        };
    }

    private static function ofArray(array $array): string
    {
        $describe = fn ($key, $item) => json_encode($key) . ' => ' . self::of($item);
        return '[' . implode(', ', array_map($describe, array_keys($array), $array)) . ']';
    }

    private static function ofThrowable(\Throwable $error): string
    {
        $message = preg_replace(array_keys(self::MESSAGE_RULES), self::MESSAGE_RULES, $error->getMessage());
        return $error::class . '(' . strtr($message, "\r\n", '  ') . ')'
            . ($error instanceof CompositeException ? ' of ' . self::of($error->getReasons()) : '')
            . ($error->getPrevious() ? ' after ' . self::of($error->getPrevious()) : '');
    }
}
