<?php

// amphp/http-server answering "Hello" on loopback, for wrk.
// Usage: AUTOLOAD=vendor/autoload.php php http-hello.php PORT SECONDS

declare(strict_types=1);

use Amp\Http\Server\Response;

use function Voltaic\Bench\serve;

require __DIR__ . '/../lib/serve.php';

serve(static fn () => new Response(200, ['content-type' => 'text/plain'], 'Hello'));
