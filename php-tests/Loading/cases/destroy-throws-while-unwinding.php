<?php

// A Shared\Pool is freed while an exception unwinds, and its destroy callback throws, as close() on a dead link does.
function pool(): OxPHP\Shared\Pool
{
    return new OxPHP\Shared\Pool(fn () => new stdClass(), function () {
        throw new RuntimeException('already closed');
    });
}

function crash(): void
{
    var_dump(1, pool()->with(fn () => throw new LogicException('query failed')));
}

function escape(): void
{
    $pool = pool();
    $pool->with(fn () => 1);
    throw new LogicException('query failed');
}

foreach (['crash', 'escape'] as $work) {
    try {
        $work();
    } catch (LogicException $e) {
        echo 'caught: ', $e->getMessage(), "\n";
    }
}
