<?php

// OxPHP\Shared, uncontended, beside the same calls on an ArrayObject.

declare(strict_types=1);

use OxPHP\Shared\{Channel, Counter, Map, Mutex, Once, Pool, Registry};

use function Voltaic\Bench\{bestTime, chosen};

require __DIR__ . '/../lib/workloads.php';

const CALLS = 1_000_000;

ini_set('memory_limit', '-1');

/** @return list<int|string> CALLS keys, of which $size differ. */
function keys(string $kind, int $size): array
{
    $keys = array_map(static fn (int $i) => $kind === 'int' ? $i : "user:$i", range(0, $size - 1));
    if ($kind === 'shuffled') {
        mt_srand(1);
        shuffle($keys);
    }

    return array_merge(...array_fill(0, intdiv(CALLS, $size), $keys));
}

function repeat(Closure $call): Closure
{
    return static function (int $n) use ($call): int {
        for ($i = 0; $i < $n; ++$i) {
            $call();
        }

        return $i;
    };
}

// name => a function that prepares the workload
$workloads = [
    'array_object_count' => static fn () => static function (int $n): int {
        for ($array = new ArrayObject([1]), $i = $done = 0; $i < $n; ++$i) {
            $done += $array->count();
        }

        return $done;
    },
    'counter_add' => static fn () => static function (int $n): int {
        for ($counter = new Counter(), $i = $done = 0; $i < $n; ++$i) {
            $done = $counter->add();
        }

        return $done;
    },
    'create_and_drop' => static fn () => repeat(static fn () => new Counter()),
    'mutex_with_lock' => static function (): Closure {
        $mutex = new Mutex(0);

        return repeat(static fn () => $mutex->withLock(static fn (int &$value) => ++$value));
    },
    'once_get_or_init' => static function (): Closure {
        $once = new Once();

        return repeat(static fn () => $once->getOrInit(static fn () => 1));
    },
    'registry_lookup' => static fn () => repeat(static fn () => Registry::counter('hits', fn () => new Counter())),
    'pool_with' => static function (): Closure {
        $pool = new Pool(static fn () => new stdClass());

        return repeat(static fn () => $pool->with(static fn (object $item) => $item));
    },
    'channel_send_and_recv' => static function (): Closure {
        $channel = new Channel(1);

        return repeat(static fn () => $channel->send(1)->isOk() && $channel->recv()->value());
    },
];

$accessors = [
    'array_object_set' => static function (ArrayObject $array, array $keys): int {
        foreach ($keys as $key) {
            $array[$key] = 1;
        }

        return count($keys);
    },
    'map_set' => static function (Map $map, array $keys): int {
        foreach ($keys as $key) {
            $map->set($key, 1);
        }

        return count($keys);
    },
    'array_object_get' => static function (ArrayObject $array, array $keys): int {
        $done = 0;
        foreach ($keys as $key) {
            $done += $array[$key];
        }

        return $done;
    },
    'map_get' => static function (Map $map, array $keys): int {
        $done = 0;
        foreach ($keys as $key) {
            $done += $map->get($key);
        }

        return $done;
    },
];
foreach (['int', 'string', 'shuffled'] as $kind) {
    foreach ([1_000, 1_000_000] as $size) {
        foreach ($accessors as $name => $access) {
            $workloads["{$name}_{$kind}_$size"] = static function () use ($name, $access, $kind, $size): Closure {
                $entries = array_fill_keys(keys($kind === 'int' ? 'int' : 'string', $size), 1);
                $subject = str_starts_with($name, 'map') ? new Map() : new ArrayObject($entries);
                $subject instanceof Map && $subject->setMany($entries);
                $keys = keys($kind, $size);

                return static fn (): int => $access($subject, $keys);
            };
        }
    }
}

foreach (chosen($workloads) as $name => $prepare) {
    printf("%s %.1f\n", $name, bestTime($name, CALLS, $prepare()));
}
