<?php

/** @generate-class-entries */

namespace Amp\Future;

function awaitFirst(iterable $futures, ?\Amp\Cancellation $cancellation = null): mixed
{
}

function awaitAny(iterable $futures, ?\Amp\Cancellation $cancellation = null): mixed
{
}

function awaitAnyN(int $count, iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}

function awaitAll(iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}

function await(iterable $futures, ?\Amp\Cancellation $cancellation = null): array
{
}
