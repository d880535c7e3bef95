<?php

// The offload suite on two of ext-parallel's threads, which take turns. It needs a thread-safe PHP.

declare(strict_types=1);

namespace Voltaic\Bench;

use Closure;
use parallel\Future;
use parallel\Runtime;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../lib/offload.php';

$bootstrap = __DIR__ . '/../lib/offload.php';
$threads = [new Runtime($bootstrap), new Runtime($bootstrap)];
$run = static function (Closure $task, mixed $argument) use ($threads): Future {
    static $turn = 0;

    return $threads[++$turn % 2]->run($task, [$argument]);
};
$echo = static fn (mixed $value) => $run(static fn (mixed $value) => $value, $value);
$workloads = offloadWorkloads(
    $echo,
    static fn (int $rounds) => $run(static fn (int $rounds) => checksum($rounds), $rounds),
    static fn (Future $future) => $future->value(),
);
$objects = objectWorkloads(static fn (array $objects) => $echo($objects)->value());
timeWorkloads($workloads + futureWorkloads($workloads) + $objects);
