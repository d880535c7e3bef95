<?php

/*
 * Long runs that print memory and descriptors over time, and fail if these keep growing. Each stops by itself.
 *
 *     tools/run bench/soak.php coroutines [COUNT]    ten million by default, ending in every way that one can
 *     tools/run bench/soak.php http [SECONDS]        wrk with churn and timeouts, ten minutes by default;
 *                                                    needs VOLTAIC_HTTP_AUTOLOAD, as make bench does, and
 *                                                    with DRIVER=voltaic runs on Voltaic's HTTP driver
 */

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\CancelledException;
use Amp\DeferredCancellation;
use Amp\DeferredFuture;
use Amp\Future;
use Amp\TimeoutCancellation;
use Revolt\EventLoop\FiberLocal;
use RuntimeException;

use function Amp\async;
use function Amp\delay;

require __DIR__ . '/lib/workloads.php';
require __DIR__ . '/lib/Server.php';

const SAMPLES = 20;

/** @return array<string, int> */
function sample(int $done, int $heap, int $process): array
{
    return [
        'done' => $done,
        'heap KiB' => intdiv($heap, 1024),
        'resident KiB' => residentKib($process),
        'descriptors' => count(scandir("/proc/$process/fd")) - 2,
        'mappings' => count(file("/proc/$process/maps")),
    ];
}

/** @return iterable<array<string, int>> */
function soakCoroutines(int $count): iterable
{
    $local = new FiberLocal(static fn () => null);
    $tasks = [
        static fn () => $local->set(str_repeat('x', 100)),
        static fn () => delay(0, cancellation: new TimeoutCancellation(60)),
        static fn (Future $gate) => $gate->map(static fn () => null)->await(),
        static fn () => throw new RuntimeException(),
        static fn (Future $gate, DeferredCancellation $stop) => delay(60, cancellation: $stop->getCancellation()),
    ];
    for ($sample = 1, $done = 0; $sample <= SAMPLES; ++$sample) {
        for (; $done < $count * $sample / SAMPLES; $done += 1000) {
            [$gate, $stop] = [new DeferredFuture(), new DeferredCancellation()];
            $futures = futures(1000, static fn (int $i) => async($tasks[$i % 5], $gate->getFuture(), $stop));
            delay(0);
            $gate->complete();
            $stop->cancel();
            [$errors, $values] = Future\awaitAll($futures);
            $cancelled = array_filter($errors, static fn (object $error) => $error instanceof CancelledException);
            [count($values), count($errors), count($cancelled)] === [600, 400, 200]
                or throw new RuntimeException('A coroutine ended in the wrong way');
        }
        yield sample($done, memory_get_usage(), getmypid());
    }
}

/** @return iterable<array<string, int>> */
function soakHttp(int $seconds): iterable
{
    ($obstacle = Server::obstacle()) && throw new RuntimeException("Cannot soak a server: $obstacle");
    $slice = max(1, intdiv($seconds, SAMPLES));
    $server = new Server('http-churn.php', ($slice + 5) * SAMPLES);
    for ($sample = 1, $done = 0; $sample <= SAMPLES; ++$sample) {
        // These stall in mid-request until the server times them out; wrk drops its own as each slice ends.
        $stalled = array_map(static fn () => stream_socket_client("tcp://$server->address"), range(1, 50));
        $upload = "PUT /upload HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n";
        foreach ($stalled as $i => $socket) {
            fwrite($socket, str_repeat("{$upload}0\r\n\r\n", 20) . ($i % 2 ? $upload : "GET / HTTP/1.1\r\n"));
        }
        $report = (string) shell_exec("wrk --threads 1 --connections 500 --duration {$slice}s $server->url");
        $stalled = $socket = null;
        preg_match('/([1-9]\d*) requests in/', $report, $match) or throw new RuntimeException("No answers:\n$report");
        usleep(700_000); // The handlers of the dropped connections finish.
        $server->assertRunning();
        yield sample($done += (int) $match[1], (int) file_get_contents("{$server->url}heap"), $server->pid);
    }
}

$size = filter_var($argv[2] ?? null, FILTER_VALIDATE_INT, ['options' => ['min_range' => 1]]);
$soak = match ($size || !isset($argv[2]) ? $argv[1] ?? null : null) {
    'coroutines' => soakCoroutines($size ?: 10_000_000),
    'http' => soakHttp($size ?: 600),
    default => null,
};
if ($soak === null) {
    fwrite(STDERR, "Usage: tools/run bench/soak.php coroutines [COUNT] | http [SECONDS]\n");
    exit(2);
}

$start = time();
$format = str_repeat('%14s', 6) . "\n";
$samples = [];
foreach ($soak as $sample) {
    $samples || printf($format, 'seconds', ...array_keys($sample));
    printf($format, time() - $start, ...array_values($samples[] = $sample));
}

// Pools and caches fill in the first quarter. After that, a leak lifts even the low points between collections.
[, $early, , $late] = array_chunk($samples, SAMPLES / 4);
$slack = ['heap KiB' => 512, 'resident KiB' => 8192, 'descriptors' => 4, 'mappings' => 64];
$growing = array_filter(
    array_keys($slack),
    static fn (string $name) => min(array_column($late, $name)) > max(array_column($early, $name)) + $slack[$name],
);
echo $growing ? 'Still growing: ' . implode(', ', $growing) . "\n" : "Memory and descriptors stayed flat\n";
exit($growing ? 1 : 0);
