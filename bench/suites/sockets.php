<?php

// amphp/socket on loopback, where most of the time is the kernel's. Prints "NAME NANOSECONDS_PER_OPERATION".

declare(strict_types=1);

namespace Voltaic\Bench;

use Amp\ByteStream;
use Amp\Socket;
use Closure;

use function Amp\async;

require __DIR__ . '/../lib/workloads.php';

function roundTrips(int $n, Socket\Socket $socket): int
{
    for ($i = $bytes = 0; $i < $n; ++$i) {
        $socket->write('x');
        $bytes += strlen($socket->read());
    }
    $socket->close();

    return $bytes;
}

/** Calls $use with a function that connects to an echo server on this loop. */
function withEchoServer(Closure $use): int
{
    $server = Socket\listen('127.0.0.1:0');
    async(static function () use ($server): void {
        while ($client = $server->accept()) {
            async(ByteStream\pipe(...), $client, $client)->finally($client->close(...));
        }
    });
    $done = $use(static fn () => Socket\connect($server->getAddress()));
    $server->close();

    return $done;
}

/** Round trips to a process that takes $microseconds to answer, as a local database does. */
function askProcess(int $n, int $microseconds): int
{
    $answer = 'while ($byte = fread(STDIN, 1)) {
        for ($due = hrtime(true) + 1000 * $argv[1]; hrtime(true) < $due;);
        fwrite(STDIN, $byte);
    }';
    [$near, $far] = socketPair();
    $process = proc_open([PHP_BINARY, '-n', '-r', $answer, (string) $microseconds], [$far], $pipes);
    $done = roundTrips($n, Socket\ResourceSocket::fromServerSocket($near));
    proc_close($process);

    return $done;
}

timeWorkloads([
    'connect' => [2_000, static fn (int $n): int => withEchoServer(static function (Closure $connect) use ($n): int {
        for ($i = $done = 0; $i < $n; ++$i) {
            $done += roundTrips(1, $connect());
        }

        return $done;
    })],
    'echo' => [10_000, static fn (int $n): int => withEchoServer(
        static fn (Closure $connect): int => roundTrips($n, $connect()),
    )],
    'bulk_64k' => [2_000, static fn (int $n): int => withEchoServer(static function (Closure $connect) use ($n): int {
        $socket = $connect();
        async(static function () use ($socket, $n): void {
            for ($i = 0; $i < $n; ++$i) {
                $socket->write(str_repeat('x', 65_536));
            }
        });
        for ($bytes = 0; $bytes < $n * 65_536;) {
            $bytes += strlen($socket->read());
        }
        $socket->close();

        return intdiv($bytes, 65_536);
    })],
    'process_at_once' => [20_000, static fn (int $n): int => askProcess($n, 0)],
    'process_5us' => [20_000, static fn (int $n): int => askProcess($n, 5)],
    'process_50us' => [5_000, static fn (int $n): int => askProcess($n, 50)],
]);
