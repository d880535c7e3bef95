<?php

// What a cancelled task was in the middle of is seen by nobody.

declare(strict_types=1);

use OxPHP\Shared\{Counter, Mutex, Pool};

require __DIR__ . '/helpers.php';

[$mutex, $stage, $destroyed] = [new Mutex('whole'), new Counter(), new Counter()];
$pool = new Pool(static fn () => new stdClass(), static fn () => $destroyed->add());
$task = oxphp_async(fn () => staged($stage, fn () => $pool->with(
    fn () => $mutex->withLock(function (string &$state): void {
        $state = 'half';
        oxphp_sleep(1000);
    }),
)));
until(fn () => $stage->get() === 1);
cancel($task);
until(fn () => $stage->get() === 2);
expect('whole', $mutex->withLock(fn (string $state) => $state));
expect([1, 0], [$destroyed->get(), $pool->stats()->size()]);
echo 'ok';
