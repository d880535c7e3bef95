<?php

// A destructor resumes the Suspension of a coroutine that the collector is destroying. Valgrind sees a use after free.
require getenv('AUTOLOAD');

use Revolt\EventLoop;

final class Waker
{
    public $self;
    public function __construct(private $suspension)
    {
        $this->self = $this;
    }
    public function __destruct()
    {
        $this->suspension->resume();
    }
}

EventLoop::queue(function () {
    $suspension = EventLoop::getSuspension();
    try {
        $suspension->suspend(); // Nobody will resume it, so the collector destroys this coroutine.
    } finally {
        $context = new stdClass();
        $context->self = $context;
        $context->fiber = Fiber::getCurrent();
        new Waker($suspension);
    }
});
EventLoop::run();
echo "done\n";
