<?php

// A combinator that fails may free a started generator with a finally block. This segfaults on PHP 8.4 and 8.5.
require getenv('AUTOLOAD');

function rows(): Generator
{
    try {
        yield 1;
        yield 2;
    } finally {
        echo "cursor closed\n";
    }
}
function query(): Generator
{
    $rows = rows();
    $rows->current();
    return $rows;
}
function main(): void
{
    Amp\Future\await([Amp\async(query(...)), Amp\async(fn () => throw new RuntimeException('second query failed'))]);
}
try {
    max(...range(1, 100)); // Any earlier call: it leaves small integers where later frames will be.
    main();
} catch (RuntimeException $e) {
    $message = $e->getMessage();
}
unset($e);
Revolt\EventLoop::run();
echo $message, "\n";
