<?php

// Six clients share three connections. The service goes down, the breaker opens, and all recovers by itself.
// Usage: tools/run examples/pool.php

declare(strict_types=1);

use Async\Pool;
use Async\ServiceUnavailableException;
use Voltaic\ConsecutiveFailures;

use function Amp\async;
use function Amp\delay;
use function Amp\Future\await;

final class Connection
{
    public static bool $serviceIsUp = true;
    public bool $broken = false;

    public function __construct()
    {
        $this->query();
    }

    public function query(): void
    {
        delay(0.01);
        if (!self::$serviceIsUp) {
            $this->broken = true;
            throw new RuntimeException('The service is down');
        }
    }
}

$pool = new Pool(
    factory: static fn (): Connection => new Connection(),
    beforeRelease: static fn (Connection $connection): bool => !$connection->broken,
    max: 3,
);
$pool->setCircuitBreakerStrategy(new ConsecutiveFailures(threshold: 3, cooldown: 0.1));

$request = static function () use ($pool): string {
    try {
        $pool->with(static fn (Connection $connection) => $connection->query());

        return 'served';
    } catch (ServiceUnavailableException) {
        return 'refused';
    } catch (RuntimeException) {
        return 'failed';
    }
};

foreach ([true, false, false, true, true] as $up) {
    Connection::$serviceIsUp = $up;
    $outcomes = await(array_map(static fn () => async($request), range(1, 6)));
    ksort($outcomes);
    printf("service %-4s  %-8s  %s\n", $up ? 'up' : 'down', $pool->getState()->name, implode(' ', $outcomes));
    delay(0.15);
}
