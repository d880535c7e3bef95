<?php

/** @generate-class-entries */

namespace Voltaic;

/**
 * Every live coroutine of this thread, with {main} first: where it started, what it waits for, and its stack.
 *
 * @phpstan-return non-empty-list<array{
 *     id: int,
 *     state: 'running'|'ready'|'queued'|'waiting'|'suspended',
 *     file: ?string,
 *     line: ?int,
 *     wait: ?array{
 *         type: string,
 *         elapsed?: float,
 *         remaining?: float,
 *         class?: class-string,
 *         call?: string,
 *         holder?: int,
 *         file?: string,
 *         line?: int,
 *         pending?: int,
 *         coroutines?: list<int>,
 *         signals?: list<int>,
 *         stream?: int,
 *         until?: 'readable'|'writable'
 *     },
 *     stack: list<array{function: string, file?: string, line?: int, class?: class-string, type?: '->'|'::'}>
 * }>
 */
function coroutines(): array
{
}

/** The same for people to read, with coroutines that are doing the same thing in one paragraph. */
function dump(): string
{
}

/**
 * Counters and gauges of the event loop, of offloaded tasks and of shared objects.
 *
 * @phpstan-return array<string, int|float|array<string, int>>
 */
function stats(): array
{
}

/** The same in Prometheus's text format, with a histogram of the loop's lag. */
function metrics(): string
{
}
