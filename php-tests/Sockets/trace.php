<?php

/*
 * Prints what seeded random programs see on the two ends of a connection, each trace ended by a NUL.
 * Usage: trace.php DIRECTORY CERTIFICATE FIRST_SEED COUNT
 */

declare(strict_types=1);

namespace Voltaic\Tests\Sockets;

use Amp\ByteStream\ReadableResourceStream;
use Random\Engine\Mt19937;
use Random\Randomizer;
use Revolt\EventLoop;

use function Amp\async;

function show(string $what, mixed $result): void
{
    $isLong = is_string($result) && strlen($result) > 40;
    echo "$what: ", $isLong ? strlen($result) . ' bytes ' . crc32($result) : json_encode($result), "\n";
}

function tick(): void
{
    $suspension = EventLoop::getSuspension();
    EventLoop::defer(fn () => $suspension->resume());
    $suspension->suspend();
}

/** Reads to the end, noting the order of its results among the program's other steps. */
function readThroughAmp(ReadableResourceStream $reader, string $name): void
{
    do {
        show("$name amp read", $chunk = $reader->read());
    } while ($chunk !== null);
}

function play(Randomizer $random, array $ends, bool $isTls): void
{
    $pick = fn (array $choices) => $choices[$random->getInt(0, count($choices) - 1)];
    $usesAmp = $pick([true, false]);
    $readers = [];
    for ($step = 0; $step < 40; $step++) {
        $side = $random->getInt(0, 1);
        [$end, $peer] = [$ends[$side], $ends[1 - $side]];
        $size = $pick([1, 2, 7, 100, 4096, 8192, 9000, 40000]);
        $bytes = str_repeat(chr(97 + $step % 26), min($size, 9000));
        $action = $pick([
            'write', 'write', 'write', 'contents', 'contents', 'read', 'eof', 'eof, contents', 'meta', 'select', 'tick',
            'tick', 'amp', 'eof, peer writes, contents', 'eof, peer ends, contents', 'eof, stop reading, contents',
            'rarely half-close', 'rarely close', 'rarely buffer', 'line',
        ]);
        $isRare = $random->getInt(0, 3) === 0;
        $needsPeer = str_contains($action, 'peer');
        $endsIt = str_contains($action, 'rarely') || str_contains($action, 'ends') || str_contains($action, 'stop');
        if (!is_resource($end) || ($needsPeer && !is_resource($peer)) || ($endsIt && !$isRare)) {
            continue;
        }
        // Left out: the originals' loop throws on a TLS stream that is cut off, and puts off other streams while one
        // has buffered data, which docs/compatibility.md lists.
        if ($usesAmp ? ($isTls && $endsIt) || ($action === 'amp' && $side) : $action === 'amp') {
            continue;
        }
        $none = [];
        $watched = [$end];
        show("$side $action $size", match ($action) {
            'write' => fwrite($end, $bytes),
            'contents' => stream_get_contents($end, $size),
            'read' => fread($end, $size),
            'line' => fgets($end, $size + 1),
            'eof' => feof($end),
            'eof, contents' => (int) feof($end) . stream_get_contents($end, $size),
            'eof, peer writes, contents' => (int) feof($end) . fwrite($peer, 'x') . stream_get_contents($end, $size),
            'eof, peer ends, contents' => (int) feof($end) . stream_socket_shutdown($peer, STREAM_SHUT_WR)
                . stream_get_contents($end, $size) . (int) stream_get_meta_data($end)['eof'],
            'eof, stop reading, contents' => (int) feof($end) . stream_socket_shutdown($end, STREAM_SHUT_RD)
                . stream_get_contents($end, $size) . (int) stream_get_meta_data($end)['eof'],
            'meta' => [ftell($end), array_intersect_key(stream_get_meta_data($end), ['eof' => 0, 'blocked' => 0])],
            'select' => stream_select($watched, $none, $none, 0),
            'tick' => tick(),
            'amp' => isset($readers[$side])
                || async(readThroughAmp(...), $readers[$side] = new ReadableResourceStream($end, $size + 500), "$side")
                    ->ignore()->isComplete(),
            'rarely half-close' => stream_socket_shutdown($end, STREAM_SHUT_WR),
            // With input unread, this resets the connection.
            'rarely close' => isset($readers[$side]) || fclose($end),
            'rarely buffer' => stream_set_read_buffer($end, 8192),
        });
    }
    array_map(fn (ReadableResourceStream $reader) => $reader->close(), $readers);
    EventLoop::run();
}

[, $directory, $certificate, $first, $count] = $argv;
$connection = new Connection($directory, $certificate);
set_error_handler(fn (int $level, string $message) => print "error: $message\n");
for ($seed = (int) $first; $seed < $first + $count; $seed++) {
    $kind = Connection::KINDS[$seed % count(Connection::KINDS)];
    echo "seed $seed, $kind\n";
    play(new Randomizer(new Mt19937($seed)), $connection->open($kind), $kind === 'tls');
    echo "\0";
}
