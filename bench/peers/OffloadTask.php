<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\Cancellation;
use Amp\Parallel\Worker\Task;
use Amp\Sync\Channel;

final class OffloadTask implements Task
{
    public function __construct(private readonly mixed $value, private readonly bool $computes = false)
    {
    }

    public function run(Channel $channel, Cancellation $cancellation): mixed
    {
        return $this->computes ? checksum($this->value) : $this->value;
    }
}
