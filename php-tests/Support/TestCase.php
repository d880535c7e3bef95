<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use Revolt\EventLoop;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\DriverFactory;

/** Gives each test a fresh driver, and a log in which to note the order of events. */
abstract class TestCase extends \PHPUnit\Framework\TestCase
{
    private array $log = [];

    /** Replaces the driver even if {main} has awaited on it, when setDriver() would refuse. */
    public static function resetLoop(?Driver $driver = null): void
    {
        // Destructors of what the old driver held may cancel ids or queue errors: a throwaway driver takes those.
        (new \ReflectionProperty(EventLoop::class, 'driver'))->setValue(null, (new DriverFactory())->create());
        while (gc_collect_cycles() > 0) {
            continue;
        }
        EventLoop::setDriver($driver ?? (new DriverFactory())->create());
    }

    /** @before */
    final protected function startWithFreshLoop(): void
    {
        self::resetLoop($this->createDriver());
    }

    /** @after */
    final protected function dropLoop(): void
    {
        self::resetLoop();
    }

    protected function createDriver(): Driver
    {
        return (new DriverFactory())->create();
    }

    protected function note(mixed $event): void
    {
        $this->log[] = $event;
    }

    /** A callback that notes the event. */
    protected function noting(mixed $event): \Closure
    {
        return fn () => $this->note($event);
    }

    /** An object that notes the event when it is destroyed. */
    protected function tracked(mixed $event): OnDestruct
    {
        return new OnDestruct($this->noting($event));
    }

    /** Compares, then empties, the log. */
    protected function assertNoted(mixed ...$events): void
    {
        [$log, $this->log] = [$this->log, []];
        self::assertSame($events, $log);
    }

    /**
     * Asserts that the action throws exactly this class, with a message that contains the given text.
     *
     * @template T of \Throwable
     * @param class-string<T> $class
     * @return T
     */
    protected static function assertThrows(string $class, string $message, \Closure $action): \Throwable
    {
        try {
            $action();
        } catch (\Throwable $thrown) {
            self::assertSame($class, $thrown::class, $thrown->getMessage());
            self::assertStringContainsString($message, $thrown->getMessage());
            return $thrown;
        }
        self::fail("Expected $class: $message");
    }

    /** @return array{resource, resource} two connected, non-blocking sockets */
    protected static function socketPair(): array
    {
        $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        stream_set_blocking($pair[0], false);
        stream_set_blocking($pair[1], false);
        return $pair;
    }
}
