<?php

// The offload suite on two of amphp/parallel's workers. It is also their bootstrap file.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Parallel\Worker\ContextWorkerFactory;
use Amp\Parallel\Worker\Execution;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../lib/offload.php';
require __DIR__ . '/OffloadTask.php';

if (get_included_files()[0] !== __FILE__) {
    return;
}

// Taking turns is its fastest way: its pool gives a worker one task at a time.
$factory = new ContextWorkerFactory(__FILE__);
$workers = [$factory->create(), $factory->create()];
$submit = static function (OffloadTask $task) use ($workers): Execution {
    static $turn = 0;

    return $workers[++$turn % 2]->submit($task);
};
$workloads = offloadWorkloads(
    static fn (mixed $value) => $submit(new OffloadTask($value)),
    static fn (int $rounds) => $submit(new OffloadTask($rounds, computes: true)),
    static fn (Execution $execution) => $execution->await(),
);
$objects = objectWorkloads(static fn (array $objects) => $submit(new OffloadTask($objects))->await());
timeWorkloads($workloads + futureWorkloads($workloads) + $objects);
foreach ($workers as $worker) {
    $worker->shutdown();
}
