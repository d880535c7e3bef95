<?php

// The channel workloads, for whatever has bounded channels between workers.

declare(strict_types=1);

namespace Voltaic\Bench;

use Closure;

/**
 * @param Closure(mixed, int, int): int $stream Sends an item through a channel of some capacity, so many times, from
 *     one worker to another. Returns how often it arrived.
 * @return array<string, array{int, Closure(int): int}>
 */
function channelWorkloads(Closure $stream): array
{
    $sending = static fn (mixed $item, int $capacity) => static fn (int $n): int => $stream($item, $capacity, $n);

    return [
        'ints' => [1_000_000, $sending(42, 1024)],
        'ints_capacity_16' => [200_000, $sending(42, 16)],
        'ints_capacity_1' => [100_000, $sending(42, 1)],
        'rows' => [300_000, $sending(['id' => 42, 'name' => 'Forty-two', 'score' => 0.5], 1024)],
    ];
}
