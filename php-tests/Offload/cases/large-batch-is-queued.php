<?php

// Mapping a list of ordinary length over the workers completes: tasks beyond what the workers can
// hold wait their turn.
$futures = [];
try {
    foreach (range(1, 1000) as $n) {
        $futures[] = Voltaic\offload(static function () use ($n): int {
            usleep(500);
            return $n;
        });
    }
    echo array_sum(Amp\Future\await($futures)), "\n";
} catch (OxPHP\Async\AsyncException $e) {
    echo $e->getMessage(), "\n";
    Amp\Future\awaitAll($futures);
}
