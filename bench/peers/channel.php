<?php

// The channel suite on amphp/parallel, whose channels join a process to its parent. It is also the child's script.

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Parallel\Context\ProcessContextFactory;
use Amp\Sync\Channel;

if (get_included_files()[0] !== __FILE__) {
    return static function (Channel $channel): void {
        while ([$item, $n] = $channel->receive()) {
            for ($i = 0; $i < $n; ++$i) {
                $channel->send($item);
            }
        }
    };
}

require __DIR__ . '/../lib/workloads.php';

$child = (new ProcessContextFactory())->start(__FILE__);
$stream = static fn (mixed $item) => static function (int $n) use ($child, $item): int {
    $child->send([$item, $n]);
    for ($i = $received = 0; $i < $n; ++$i) {
        $received += (int) ($child->receive() === $item);
    }

    return $received;
};

timeWorkloads([
    'ints' => [30_000, $stream(42)],
    'rows' => [30_000, $stream(['id' => 42, 'name' => 'Forty-two', 'score' => 0.5])],
]);
$child->send(null);
$child->join();
