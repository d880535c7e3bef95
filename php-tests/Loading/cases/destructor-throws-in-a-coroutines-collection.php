<?php

// A collection that starts by itself in a coroutine calls a destructor that throws. The code there stops at once.

final class Thrower
{
    public self $self;

    public function __destruct()
    {
        throw new Exception('from the destructor');
    }
}

Amp\async(function (): void {
    $thrower = new Thrower();
    $thrower->self = $thrower;
    $thrower = null;
    $runs = gc_status()['runs'];
    try {
        for ($count = 0; $count < 100_000; $count++) {
            $garbage = new stdClass();
            $garbage->self = $garbage;
        }
    } catch (Exception $exception) {
        echo $exception->getMessage(), ', after ', gc_status()['runs'] - $runs > 0 ? 'a' : 'no', " collection\n";
    }
})->await();
