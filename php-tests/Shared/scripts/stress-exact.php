<?php

declare(strict_types=1);

use OxPHP\Shared\{Atomic, Counter, Map, Mutex, Once, Registry};

require __DIR__ . '/helpers.php';

[$counter, $inside, $inits, $mutex, $map, $once] =
    [new Counter(), new Atomic(), new Counter(), new Mutex([0, 0]), new Map(), new Once()];

$values = oxphp_async_await_all(spawn(6, function (int $task) use ($counter, $inside, $inits, $mutex, $map, $once) {
    $random = new Random\Randomizer(new Random\Engine\Mt19937($task));
    $initialize = function () use ($inits, $task) {
        $inits->add();
        oxphp_usleep(1000);
        return new Counter($task);
    };
    $value = [$once->getOrInit($initialize)->get(), Registry::counter('name', $initialize)->get()];
    for ($round = 0; $round < 1000; $round++) {
        $counter->add();
        $mutex->withLock(function (array &$pair) use ($inside, $random) {
            expect(0, $inside->fetchAdd(1));
            $pair[0]++;
            $random->getInt(0, 99) || Amp\delay(0);
            $pair[1]++;
            $inside->fetchSub(1);
        });
        do {
            $old = $map->get('sum');
        } while (!$map->compareAndSet('sum', $old, [($old[0] ?? 0) + 1]));
        $map->set("$task/$round", $round);
    }
    return $value;
}));

expect(1, count(array_unique($values, SORT_REGULAR)));
expect([6000, 2, [6000], 6001], [$counter->get(), $inits->get(), $map->get('sum'), $map->count()]);
expect([6000, 6000], $mutex->withLock(fn (array $pair) => $pair));
echo 'ok';
