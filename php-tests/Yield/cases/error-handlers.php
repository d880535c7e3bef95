<?php

// An error handler that is set around a call belongs to that call while it waits. Mail and HTTP clients do that.

use function Amp\async;
use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

/** Which handler gets a notice now. */
function receiver(): string
{
    return outcome(fn () => @trigger_error('notice') ? 'none' : '');
}

function thrower(string $name): Closure
{
    return fn () => throw new Exception($name);
}

function around(string $name, Closure $call): mixed
{
    set_error_handler(thrower($name));
    try {
        return $call();
    } finally {
        restore_error_handler();
    }
}

function direct(string $name, $stream, int $levels = E_ALL): string
{
    set_error_handler(thrower($name), $levels);
    try {
        fgets($stream);
        return receiver();
    } finally {
        restore_error_handler();
    }
}

function nested($stream): array
{
    set_error_handler(thrower('outer'));
    $receivers = [direct('inner', $stream), receiver()];
    restore_error_handler();
    return $receivers;
}

$peers = $writes = [];
foreach (['first', 'second', 'third'] as $name) {
    [$near, $peers[$name]] = socket_pair();
    $writes[$name] = started(fn () => around($name, fn () => fwrite($near, str_repeat('x', 4 << 20))));
}
show('others meanwhile', receiver());
foreach (['second', 'first', 'third'] as $name) {
    fclose($peers[$name]);
    show("the $name call's own notice", $writes[$name]->await());
}

[$near, $far] = socket_pair();
$both = started(fn () => nested($near));
show('nested, meanwhile', receiver());
fwrite($far, "\n");
show('nested', $both->await());

$masked = started(fn () => direct('warnings only', $near, E_WARNING));
set_error_handler(thrower('set meanwhile'));
fwrite($far, "\n");
show('keeps its levels', $masked->await());
show('and leaves the newer handler', receiver());
restore_error_handler();

show('cancelled', cancelled(fn () => direct('cancelled', $near)), receiver());

show('a handler for the whole program stays', yielding(function (): string {
    set_error_handler(thrower('program'));
    $child = async(receiver(...));
    usleep(100);
    return $child->await();
}));
restore_error_handler();

show('so does one around a scope', around('application', fn () => yielding(function (): string {
    $child = async(receiver(...));
    usleep(100);
    return $child->await();
})));
show('at the end', receiver());
