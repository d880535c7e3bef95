<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\ByteStream\ReadableStream;
use Amp\ByteStream\ReadableStreamIteratorAggregate;
use Amp\Cancellation;
use Revolt\EventLoop;

/**
 * A request body that came with its head. Given a string or a ReadableBuffer, buffer() would ignore its limit.
 *
 * @internal
 * @implements \IteratorAggregate<int, string>
 */
final class BufferedBody implements ReadableStream, \IteratorAggregate
{
    use ReadableStreamIteratorAggregate;

    /** @var list<\Closure(): void> */
    private array $onClose = [];

    public function __construct(private ?string $bytes)
    {
    }

    public function read(?Cancellation $cancellation = null): ?string
    {
        $bytes = $this->bytes;
        $this->close();
        return $bytes;
    }

    public function isReadable(): bool
    {
        return $this->bytes !== null;
    }

    public function isClosed(): bool
    {
        return $this->bytes === null;
    }

    public function close(): void
    {
        $this->bytes = null;
        while ($this->onClose) {
            EventLoop::queue(\array_shift($this->onClose));
        }
    }

    public function onClose(\Closure $onClose): void
    {
        $this->onClose[] = $onClose;
        if ($this->bytes === null) {
            $this->close();
        }
    }
}
