<?php

// The offload workloads, for whatever runs the tasks.

declare(strict_types=1);

namespace Voltaic\Bench;

use Closure;

require_once __DIR__ . '/Customer.php';

/** The task that computes. */
function checksum(int $rounds): int
{
    for ($i = $sum = 0; $i < $rounds; ++$i) {
        $sum = ($sum * 31 + $i) % 1_000_003;
    }

    return $sum;
}

/**
 * @param Closure(mixed): mixed $echo Starts a task that returns its argument, and returns a handle.
 * @param Closure(int): mixed $compute Likewise for checksum().
 * @param Closure(mixed): mixed $await
 * @return array<string, array{int, Closure(int): int}>
 */
function offloadWorkloads(Closure $echo, Closure $compute, Closure $await): array
{
    $inBatches = static function (int $size, Closure $start, mixed $input, mixed $output) use ($await): Closure {
        return static function (int $n) use ($size, $start, $input, $output, $await): int {
            for ($done = $started = 0; $started < $n; $started += $size) {
                for ($i = 0, $handles = []; $i < $size; ++$i) {
                    $handles[] = $start($input);
                }
                foreach ($handles as $handle) {
                    $done += $await($handle) === $output;
                }
            }

            return $done;
        };
    };
    $echoes = static fn (int $size, mixed $value) => $inBatches($size, $echo, $value, $value);
    $row = static fn (int $i) => ['id' => $i, 'name' => "customer $i", 'balance' => $i * 1.25];
    $sum = checksum($rounds = 20_000_000);
    $echoes(2, 1)(200); // Starts the workers.

    return [
        'round_trip' => [5_000, $echoes(1, 1)],
        'in_flight_100' => [20_000, $echoes(100, 1)],
        'rows_10' => [5_000, $echoes(1, array_map($row, range(1, 10)))],
        'rows_10000' => [20, $echoes(1, array_map($row, range(1, 10_000)))],
        'string_1m' => [100, $echoes(1, str_repeat('x', 1 << 20))],
        'two_in_turn' => [2, $inBatches(1, $compute, $rounds, $sum)],
        'two_at_once' => [2, $inBatches(2, $compute, $rounds, $sum)],
    ];
}

/**
 * @param array<string, array{int, Closure(int): int}> $workloads
 * @return array<string, array{int, Closure(int): int}> Those that are also timed through futures, named so.
 */
function futureWorkloads(array $workloads): array
{
    return ['future_round_trip' => $workloads['round_trip'], 'future_in_flight_100' => $workloads['in_flight_100']];
}

/**
 * @param Closure(list<Customer>): list<Customer> $echo Sends objects to a task and waits to get them back.
 * @return array<string, array{int, Closure(int): int}>
 */
function objectWorkloads(Closure $echo): array
{
    $customers = array_map(static fn (int $i) => new Customer($i, "customer $i", $i * 1.25), range(1, 10_000));

    return ['objects_10000' => [20, static function (int $n) use ($echo, $customers): int {
        for ($i = $done = 0; $i < $n; ++$i) {
            $done += $echo($customers) == $customers;
        }

        return $done;
    }]];
}
