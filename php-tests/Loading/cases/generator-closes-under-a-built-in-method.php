<?php

// A closure that a built-in method calls throws, and so frees a generator that has a finally block.

function guarded(): Generator
{
    try {
        yield;
    } finally {
        echo "closed\n";
    }
}

/** Leaves small numbers where the frames of the next calls will be. */
function soilTheStack(mixed ...$numbers): void
{
}

function read(Revolt\EventLoop\FiberLocal $local): void
{
    try {
        $local->get();
    } catch (Exception) {
        echo "caught\n";
    }
}

$local = new Revolt\EventLoop\FiberLocal(function (): never {
    $generator = guarded();
    $generator->current();
    throw new Exception();
});
soilTheStack(...array_fill(0, 50, 1));
read($local);
