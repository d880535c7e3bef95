<?php

// Catching the exception of Future::iterate()'s generator starts no collection, which could close the iterator.
// environment: USE_ZEND_ALLOC=0 MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0

function futures(int $rootsToSpare): Generator
{
    yield Amp\Future::complete();
    Amp\delay(0);
    gc_collect_cycles();
    $GLOBALS['cycle'] = null;
    ['roots' => $roots, 'threshold' => $threshold] = gc_status();
    for (; $roots < $threshold - $rootsToSpare; $roots++) {
        $garbage = new stdClass();
        $garbage->self = $garbage;
    }
    throw $GLOBALS['failure'];
}

$failure = new Exception();
foreach (range(0, 5) as $rootsToSpare) {
    $cycle = new stdClass();
    $cycle->self = $cycle;
    $cycle->iterator = Amp\Future::iterate(futures($rootsToSpare));
    $cycle->iterator->current();
    try {
        Revolt\EventLoop::run();
    } catch (Revolt\EventLoop\UncaughtThrowable) {
        // Nobody awaits the generator's failure.
    }
}
echo "survived\n";
