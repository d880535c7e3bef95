<?php

// A resource that is not a stream is refused by the call that was given it, as docs/compatibility.md says.
try {
    Revolt\EventLoop::onReadable(stream_context_create(), fn () => null);
} catch (Error) {
    echo "refused\n";
}
Revolt\EventLoop::run();
echo "loop ended\n";
