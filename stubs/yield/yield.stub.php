<?php

/** @generate-class-entries */

namespace Voltaic;

/**
 * Runs $body so that its blocking calls, and those of the coroutines that it starts, let other coroutines run.
 * Once $cancellation is requested, those calls throw its CancelledException.
 *
 * @phpstan-template T
 * @phpstan-param \Closure(): T $body
 * @phpstan-return T
 */
function yielding(\Closure $body, ?\Amp\Cancellation $cancellation = null): mixed
{
}

/**
 * Runs $body so that its blocking calls let no other coroutine run.
 *
 * @phpstan-template T
 * @phpstan-param \Closure(): T $body
 * @phpstan-return T
 */
function blocking(\Closure $body): mixed
{
}
