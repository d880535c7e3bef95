<?php

// The script produces ranges of numbers, and two workers search them for primes.
// Usage: ASYNC_WORKERS=2 tools/run examples/producer-consumer.php

declare(strict_types=1);

use OxPHP\Shared\Channel;
use OxPHP\Shared\Counter;
use OxPHP\Shared\Mutex;

$limit = 10_000;
$ranges = new Channel(4);
$found = new Counter();
$largest = new Mutex(0);

$consume = static function () use ($ranges, $found, $largest): void {
    // Once the channel is closed and empty, recv() stops being Ok.
    while (($range = $ranges->recv())->isOk()) {
        foreach (range(...$range->value()) as $number) {
            $divisor = 2;
            while ($divisor ** 2 <= $number && $number % $divisor !== 0) {
                $divisor++;
            }
            if ($number > 1 && $divisor ** 2 > $number) {
                $found->add();
                $largest->withLock(static fn (int &$best): int => $best = max($best, $number));
            }
        }
    }
};
$consumers = [oxphp_async($consume), oxphp_async($consume)];

for ($start = 0; $start < $limit; $start += 500) {
    $ranges->send([$start, $start + 499]); // Waits while the consumers are four ranges behind.
}
$ranges->close();
oxphp_async_await_all($consumers);

$best = $largest->withLock(static fn (int $best): int => $best);
echo "{$found->get()} primes below $limit, the largest $best\n";
