<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\ByteStream\ReadableStream;
use Amp\ByteStream\StreamException;
use Amp\ByteStream\WritableStream;
use Amp\CancelledException;
use Amp\DeferredCancellation;
use Revolt\EventLoop;
use Voltaic\Internal\HttpTransport;

/**
 * For a connection that is not a plain ResourceSocket, such as one that an application wraps to count its bytes.
 *
 * @internal
 */
final class StreamTransport implements HttpTransport
{
    private ?DeferredCancellation $reading = null;

    public function __construct(private readonly ReadableStream $readable, private readonly WritableStream $writable)
    {
    }

    public function read(float $timeout): ?string
    {
        $this->reading = $reading = new DeferredCancellation();
        $timer = EventLoop::delay($timeout, fn () => $this->interrupt());
        try {
            return $this->readable->read($reading->getCancellation());
        } catch (CancelledException) {
            return '';
        } catch (StreamException) {
            return null;
        } finally {
            EventLoop::cancel($timer);
        }
    }

    public function write(string $bytes, float $timeout): bool
    {
        $timer = EventLoop::delay($timeout, fn () => $this->writable->close());
        try {
            $this->writable->write($bytes);
            return true;
        } catch (StreamException) {
            return false;
        } finally {
            EventLoop::cancel($timer);
        }
    }

    public function interrupt(): void
    {
        $this->reading?->cancel();
    }
}
