<?php

// The calls and paths that core.php leaves out, at small and large sizes. Prints "NAME_SIZE NANOSECONDS_PER_ITEM".

declare(strict_types=1);

use function Voltaic\Bench\timeAtSizes;

require __DIR__ . '/../lib/workloads.php';

timeAtSizes([
    ...require __DIR__ . '/../wide/loop.php',
    ...require __DIR__ . '/../wide/futures.php',
    ...require __DIR__ . '/../wide/combinators.php',
    ...require __DIR__ . '/../wide/cancellations.php',
]);
