<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

/** The command line of bench/run.php. */
final class Options
{
    /** @var list<string> */
    public array $filters = [];
    /** @var array<string, string> PHP command lines by label. */
    public array $peers = [];
    public int $rounds = 1;
    public ?string $json = null;
    public ?string $extension = null;

    /** @param list<string> $arguments */
    public static function parse(array $arguments): self
    {
        $options = new self();
        foreach ($arguments as $argument) {
            if (preg_match('/^--peer=([^=\s]+)=(.+)/', $argument, $match)) {
                $options->peers[$match[1]] = $match[2];
            } elseif (preg_match('/^--rounds=([1-9]\d*)$/', $argument, $match)) {
                $options->rounds = (int) $match[1];
            } elseif (preg_match('/^--(json|extension)=(.+)/', $argument, $match)) {
                $options->{$match[1]} = $match[2];
            } elseif (str_starts_with($argument, '-')) {
                throw new RuntimeException("Cannot read the option $argument: see the top of bench/run.php");
            } else {
                $options->filters[] = $argument;
            }
        }

        return $options;
    }
}
