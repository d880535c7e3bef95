<?php

// Workers take two Mutexes in any order. Cycles throw instead of hanging, and ordered locking never throws.

declare(strict_types=1);

use OxPHP\Shared\{Counter, DeadlockException, Mutex};

require __DIR__ . '/helpers.php';

$mutexes = [new Mutex(0), new Mutex(0), new Mutex(0)];
$holding = new Counter();
$outcomes = oxphp_async_await_all(spawn(3, fn (int $i) => thrown(fn () => $mutexes[$i]->withLock(
    function () use ($mutexes, $holding, $i): void {
        $holding->add();
        until(fn () => $holding->get() === 3);
        $mutexes[($i + 1) % 3]->withLock(fn () => null);
    },
))));
expect([DeadlockException::class], array_values(array_filter($outcomes)));

foreach ([true, false] as $isOrdered) {
    $deadlocks = array_sum(oxphp_async_await_all(spawn(6, function (int $seed) use ($mutexes, $isOrdered): int {
        $random = new Random\Randomizer(new Random\Engine\Mt19937($seed));
        for ($round = $deadlocks = 0; $round < 300; $round++) {
            $keys = $random->pickArrayKeys($mutexes, 2);
            [$outer, $inner] = $isOrdered ? $keys : $random->shuffleArray($keys);
            $nested = function () use ($mutexes, $inner, $round): void {
                $round % 10 || Amp\delay(0);
                $mutexes[$inner]->withLock(fn (int &$count) => $count++);
            };
            $deadlocks += thrown(fn () => $mutexes[$outer]->withLock($nested)) === DeadlockException::class;
        }
        return $deadlocks;
    })));
    $isOrdered && expect(0, $deadlocks);
    $take = fn (Mutex $mutex) => $mutex->withLock(fn (int &$count) => [$count, $count = 0][0]);
    expect(6 * 300, $deadlocks + array_sum(array_map($take, $mutexes)));
}
echo 'ok';
