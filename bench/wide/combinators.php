<?php

// Each combinator and Future::iterate over an array and over a generator, for suites/wide.php.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\CompositeException;
use Amp\Future;
use RuntimeException;

use function Amp\async;

$error = new RuntimeException();
$one = static fn (): int => 1;
$succeeds = static fn (): Future => async($one);
$fails = static fn (): Future => Future::error($error);

// name => [makes future $i of $n, combines the $n futures and returns $n if the outcome is right]
$combinators = [
    'await' => [$succeeds, static fn (iterable $futures): int => array_sum(Future\await($futures))],
    'await_all' => [
        static fn (int $i): Future => $i % 2 ? $fails() : $succeeds(),
        static fn (iterable $futures): int => 2 * min(array_map(count(...), Future\awaitAll($futures))),
    ],
    'await_first' => [$succeeds, static fn (iterable $futures, int $n): int => $n * Future\awaitFirst($futures)],
    'await_any' => [
        static fn (int $i, int $n): Future => $i === $n - 1 ? $succeeds() : $fails(),
        static fn (iterable $futures, int $n): int => $n * Future\awaitAny($futures),
    ],
    'await_any_n' => [
        $succeeds,
        static fn (iterable $futures, int $n): int => 2 * array_sum(Future\awaitAnyN(intdiv($n, 2), $futures)),
    ],
    'await_any_fails' => [$fails, static function (iterable $futures): int {
        try {
            return Future\awaitAny($futures);
        } catch (CompositeException $exception) {
            return count($exception->getReasons());
        }
    }],
    'iterate' => [$succeeds, static function (iterable $futures): int {
        $sum = 0;
        foreach (Future::iterate($futures) as $future) {
            $sum += $future->await();
        }

        return $sum;
    }],
];

$workloads = [];
foreach ($combinators as $name => [$make, $combine]) {
    $generate = static function (int $n) use ($make): iterable {
        for ($i = 0; $i < $n; ++$i) {
            yield $make($i, $n);
        }
    };
    $workloads["{$name}_array"] = [SIZES, static fn (int $n): int => $combine([...$generate($n)], $n)];
    $workloads["{$name}_generator"] = [SIZES, static fn (int $n): int => $combine($generate($n), $n)];
}

return $workloads + ['main_await_array' => $workloads['await_array']];
