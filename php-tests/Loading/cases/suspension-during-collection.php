<?php

// A destructor asks for the Suspension while the collector is about to free the one that was given out before.

require getenv('AUTOLOAD');

use Revolt\EventLoop;

function askDuringCollection(): string
{
    $garbage = new stdClass();
    $garbage->self = $garbage;
    $garbage->suspension = EventLoop::getSuspension();
    $asker = new class {
        public static EventLoop\Suspension $suspension;
        public $self;

        public function __destruct()
        {
            self::$suspension = EventLoop::getSuspension();
        }
    };
    $asker->self = $asker;
    $class = $asker::class;
    unset($garbage, $asker);
    gc_collect_cycles();

    $suspension = EventLoop::getSuspension();
    EventLoop::queue($suspension->resume(...), $class::$suspension::class);
    return $suspension->suspend();
}

echo Amp\async(askDuringCollection(...))->await(), "\n", askDuringCollection(), "\n";
