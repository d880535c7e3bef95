<?php

// Tasks on two workers: threads on a thread-safe PHP, otherwise processes.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Future;

use function Voltaic\offload;

require __DIR__ . '/../lib/workloads.php';
require __DIR__ . '/../lib/offload.php';

putenv('ASYNC_WORKERS=2');
echo '# the workers are ', PHP_ZTS ? 'threads' : 'processes', PHP_DEBUG ? ', on a debug build' : '', "\n";

$compute = static fn (int $rounds) => oxphp_async(static fn () => checksum($rounds));
timeWorkloads(offloadWorkloads(
    static fn (mixed $value) => oxphp_async(static fn (mixed $value) => $value, $value),
    $compute,
    oxphp_async_await(...),
) + futureWorkloads(offloadWorkloads(
    static fn (mixed $value) => offload(static fn () => $value),
    $compute,
    static fn (Future $future) => $future->await(),
)) + objectWorkloads(static fn (array $objects) => offload(static fn () => $objects)->await()));
