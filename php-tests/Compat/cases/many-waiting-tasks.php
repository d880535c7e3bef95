<?php

// 33,000 tasks can wait at the same moment and all finish. With two memory mappings per
// fiber that is just past the default Linux limit of 65,530 mappings.

ini_set('memory_limit', '-1');
gc_disable(); // Only to keep the run short.

$gate = new Amp\DeferredFuture();
$waiting = 0;
$tasks = [];
for ($i = 0; $i < 33000; $i++) {
    $tasks[] = Amp\async(function () use ($gate, &$waiting): int {
        $waiting++;
        return $gate->getFuture()->await();
    });
}
Amp\delay(0);
echo "waiting: $waiting\n";
$gate->complete(1);
echo 'finished: ', array_sum(Amp\Future\await($tasks)), "\n";
