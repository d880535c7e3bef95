<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

final class Result
{
    public function __construct(
        public readonly string $stdout,
        public readonly string $stderr,
        public readonly int $exitCode,
    ) {
    }

    public function __toString(): string
    {
        return "exit code $this->exitCode\n--- stdout\n$this->stdout\n--- stderr\n$this->stderr";
    }
}
