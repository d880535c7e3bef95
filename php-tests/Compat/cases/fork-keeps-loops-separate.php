<?php

// After a fork from inside a task, the child can go on using the loop. Watchers that the child
// cancels or adds, and the signals it receives, have no effect on the parent's loop.

use Revolt\EventLoop;

[$shared, $sharedPeer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
[$fromChild, $toParent] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);

$who = 'parent';
$signals = 0;
$reader = EventLoop::onReadable($shared, function (string $id, $stream) use (&$who): void {
    echo "$who read ", fread($stream, 64), "\n";
});
$signal = EventLoop::onSignal(SIGUSR1, function () use (&$signals): void {
    $signals++;
});
Amp\delay(0.01); // Both watchers are active before the fork.

function readOnce($stream): string
{
    $suspension = EventLoop::getSuspension();
    $id = EventLoop::onReadable($stream, fn () => $suspension->resume());
    $suspension->suspend();
    EventLoop::cancel($id);
    return fread($stream, 256);
}

Amp\async(function () use ($reader, $fromChild, $toParent, &$who, &$signals): void {
    if (($pid = pcntl_fork()) === 0) {
        $who = 'child';
        EventLoop::cancel($reader);
        [$own, $ownPeer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        EventLoop::delay(0.01, function () use ($ownPeer): void {
            fwrite($ownPeer, 'its own socket');
        });
        $text = readOnce($own);
        posix_kill(getmypid(), SIGUSR1);
        Amp\delay(0.03);
        fwrite($toParent, "child read $text, signals: $signals");
        exit(7);
    }
    fclose($toParent);
    echo readOnce($fromChild), "\n";
    pcntl_waitpid($pid, $status);
    echo 'child exit code ', pcntl_wexitstatus($status), "\n";
})->await();

echo "parent signals: $signals\n";
fwrite($sharedPeer, 'the inherited socket');
posix_kill(getmypid(), SIGUSR1);
Amp\delay(0.03);
echo "parent signals: $signals\n";
EventLoop::cancel($reader);
EventLoop::cancel($signal);
