<?php

/** @generate-class-entries */

namespace Amp;

function async(\Closure $closure, mixed ...$args): Future
{
}

function now(): float
{
}

function delay(float $timeout, bool $reference = true, ?\Amp\Cancellation $cancellation = null): void
{
}

function trapSignal(int|array $signals, bool $reference = true, ?\Amp\Cancellation $cancellation = null): int
{
}

function weakClosure(\Closure $closure): \Closure
{
}

namespace Amp\Internal;

function formatStacktrace(array $trace): string
{
}

function isDebugEnabled(): bool
{
}
