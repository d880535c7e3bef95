<?php

// Parks COUNT coroutines at once and prints what each costs. Usage: [AUTOLOAD=...] php parked.php COUNT

declare(strict_types=1);

use function Voltaic\Bench\residentKib;

require __DIR__ . '/../lib/workloads.php';

ini_set('memory_limit', '-1');
$count = (int) $argv[1];
$gate = new Amp\DeferredFuture();
$task = static fn (): int => $gate->getFuture()->await();
[$heap, $resident, $start] = [memory_get_usage(), residentKib(), hrtime(true)];
for ($i = 0; $i < $count; ++$i) {
    $futures[] = Amp\async($task);
}
Amp\delay(0);
printf("heap_kib %.1f KiB\n", (memory_get_usage() - $heap) / 1024 / $count);
printf("resident_kib %.1f KiB\n", (residentKib() - $resident) / $count);
$gate->complete(1);
array_sum(Amp\Future\await($futures)) === $count or throw new RuntimeException('A coroutine was lost');
printf("microseconds %.1f us\n", (hrtime(true) - $start) / 1000 / $count);
