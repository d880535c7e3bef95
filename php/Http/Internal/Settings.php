<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\Http\Server\Driver\HttpDriverFactory;
use Psr\Log\LoggerInterface;

/**
 * What all drivers of one factory share.
 *
 * @internal
 */
final class Settings
{
    public function __construct(
        public readonly LoggerInterface $logger,
        public readonly int $timeout,
        public readonly int $headerSizeLimit,
        public readonly int $bodySizeLimit,
        public readonly bool $allowHttp2Upgrade,
        public readonly HttpDriverFactory $http2Drivers,
    ) {
    }
}
