<?php

// Seeded requests on a few shared streams, among cancellations and closings. Each gets its own reply or fails.

use Amp\CancelledException;
use Amp\TimeoutCancellation;
use Random\Engine\Mt19937;
use Random\Randomizer;

use function Voltaic\yielding;

require __DIR__ . '/../../helpers.php';

/** @return resource a stream that echoes each line in two parts */
function echoing(): mixed
{
    [$near, $far] = socket_pair();
    yielding(fn () => Amp\async(function () use ($far): void {
        while ($line = @fgets($far)) {
            @fwrite($far, $line[0]);
            usleep(50);
            @fwrite($far, substr($line, 1));
        }
    }));
    return $near;
}

$streams = [echoing(), echoing(), echoing()];
$seen = [];
each_of(12, function (int $seed) use (&$streams, &$seen): void {
    $random = new Randomizer(new Mt19937($seed + (int) getenv('SEED')));
    for ($step = 0; $step < 100; ++$step) {
        $stream = $streams[$slot = $random->getInt(0, 2)];
        $ask = fn () => @fwrite($stream, "$seed.$step\n") ? @fgets($stream) : false;
        try {
            $reply = match ($random->getInt(0, 11)) {
                0 => yielding($ask, new TimeoutCancellation($random->getInt(0, 500) / 1e6)),
                1 => (bool) ($streams[$slot] = echoing()) && fclose($stream) && false,
                2 => Amp\delay(0) ?? false,
                3 => gc_collect_cycles() < 0,
                4 => Amp\async($ask)->await(),
                default => $ask(),
            };
            $seen[$reply === false ? 'none' : ($reply === "$seed.$step\n" ? 'own' : "CROSSED $reply")] = true;
        } catch (CancelledException | TypeError) {
            $seen['none'] = true;
        } catch (Error $error) {
            $seen[$error->getMessage()] = true;
        }
    }
});
array_map(fclose(...), $streams);
Revolt\EventLoop::run();
ksort($seen);
echo implode("\n", array_keys($seen)), "\n";
