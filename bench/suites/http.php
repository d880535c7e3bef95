<?php

// servers/http-hello.php under wrk with 100 connections: requests per second and the 99th percentile of latency.

declare(strict_types=1);

use Voltaic\Bench\Server;

require __DIR__ . '/../lib/Server.php';

if ($obstacle = Server::obstacle()) {
    exit("# skipped: $obstacle\n");
}

$server = new Server('http-hello.php', seconds: 30);
file_get_contents($server->url) === 'Hello' or throw new RuntimeException('The server gave a wrong answer');

$wrk = "wrk --threads 1 --connections 100 --latency $server->url --duration";
shell_exec("$wrk 2s"); // Warms the JIT up.
$report = (string) shell_exec("$wrk 5s");
if (
    preg_match('/Socket errors|Non-2xx/', $report)
    || !preg_match('~99%\s+(?<p99>[\d.]+)(?<unit>us|ms|s).*Requests/sec:\s+(?<rate>[\d.]+)~s', $report, $match)
) {
    throw new RuntimeException("Requests failed:\n$report");
}

printf("requests %.0f req/s\n", $match['rate']);
printf("p99 %.2f ms\n", $match['p99'] * ['us' => 0.001, 'ms' => 1, 's' => 1000][$match['unit']]);
