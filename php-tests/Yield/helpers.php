<?php

/** What the programs in cases/ and servers/ share. They prove that a call yields by order and overlap, not by time. */

declare(strict_types=1);

use Amp\DeferredCancellation;
use Revolt\EventLoop;

use function Amp\async;
use function Amp\Future\await;
use function Voltaic\yielding;

/** Longer than any test may take. */
const FOR_EVER = 3600;

function show(string $label, mixed ...$values): void
{
    $texts = array_map(fn (mixed $value) => json_encode($value, JSON_UNESCAPED_SLASHES), $values);
    echo "$label: ", implode(' ', $texts), "\n";
}

/** The result of the call, or the class and message of what it throws. */
function outcome(Closure $call): mixed
{
    try {
        return $call();
    } catch (Throwable $thrown) {
        return $thrown::class . ': ' . $thrown->getMessage();
    }
}

/** Runs $call(0), $call(1), ... in yielding coroutines, and returns their results in that order. */
function each_of(int $count, Closure $call): array
{
    $results = yielding(fn () => await(array_map(fn (int $i) => async($call, $i), range(0, $count - 1))));
    ksort($results);
    return $results;
}

/** Shows how many of the calls were under way at once, and how many returned their own number. */
function together(string $label, Closure $call, int $count = 20): void
{
    $running = $most = 0;
    $results = each_of($count, function (int $i) use ($call, &$running, &$most): mixed {
        $most = max($most, ++$running);
        $result = $call($i);
        --$running;
        return $result;
    });
    $wrong = array_filter($results, fn ($result, $i) => !is_numeric($result) || $result != $i, ARRAY_FILTER_USE_BOTH);
    echo "$label: $most at once, ", $wrong ? 'wrong: ' . json_encode($wrong) : 'all right', "\n";
}

/** Whether another coroutine runs during the call. */
function lets_others_run(Closure $call): bool
{
    $hasRun = false;
    EventLoop::queue(function () use (&$hasRun): void {
        $hasRun = true;
    });
    $call();
    return $hasRun;
}

/** Cancels the call once it has waited for a moment, and returns the outcome. */
function cancelled(Closure $call): mixed
{
    $source = new DeferredCancellation();
    return outcome(fn () => yielding(function () use ($call, $source): mixed {
        EventLoop::delay(0.01, fn () => $source->cancel());
        return $call();
    }, $source->getCancellation()));
}

/** Starts the call in a yielding coroutine, and lets it run until it waits. The future has its outcome(). */
function started(Closure $call): Amp\Future
{
    $future = yielding(fn () => async(outcome(...), $call));
    async(fn () => null)->await();
    return $future;
}

/** @return array{resource, resource} */
function socket_pair(): array
{
    return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
}

/**
 * An HTTP server in this process, so a client that blocked would never be answered. It answers /TEXT with TEXT,
 * once ?batch=N requests are waiting, and never answers /never. Returns its address and a function that stops it.
 *
 * @return array{string, Closure}
 */
function http_server(string $transport = 'tcp', array $tls = []): array
{
    $context = stream_context_create(['socket' => ['backlog' => 1024], 'ssl' => $tls]);
    $listener = stream_socket_server("$transport://127.0.0.1:0", context: $context);
    $waiting = [];
    $serve = function ($client) use (&$waiting): void {
        $target = explode(' ', (string) fgets($client))[1] ?? '/never';
        while (trim((string) fgets($client)) !== '') {
            continue;
        }
        [$text, $batch] = explode('?batch=', substr($target, 1)) + [1 => 1];
        if ($text === 'never') {
            fread($client, 1);
            return;
        }
        $waiting[] = [$client, $text];
        foreach (count($waiting) >= $batch ? array_splice($waiting, 0) : [] as [$peer, $body]) {
            fwrite($peer, "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: " . strlen($body) . "\r\n\r\n$body");
            fclose($peer);
        }
    };
    started(function () use ($listener, $serve): void {
        while (true) {
            $client = @stream_socket_accept($listener, FOR_EVER);
            $client && async($serve, $client);
        }
    });
    return [stream_socket_get_name($listener, false), fn () => fclose($listener)];
}

function database(array $options = []): PDO
{
    return new PDO(getenv('SERVER_DSN'), options: $options);
}

/** A query that takes a while, and whose only value is $value. */
function slow_query(int|string $value, float $seconds = 0.01): string
{
    $isMysql = str_starts_with(getenv('SERVER_DSN'), 'mysql');
    return $isMysql ? "SELECT $value + SLEEP($seconds)" : "SELECT $value FROM pg_sleep($seconds)";
}

/** Makes an empty table `items`, with an automatic `id` and an `owner`. */
function create_items(): void
{
    $pdo = database();
    $pdo->exec('DROP TABLE IF EXISTS items');
    $type = str_starts_with(getenv('SERVER_DSN'), 'sqlite') ? 'INTEGER' : 'SERIAL';
    $pdo->exec("CREATE TABLE items (id $type PRIMARY KEY, owner INT)");
}

/** The owners of the committed items. */
function stored_owners(): array
{
    return database()->query('SELECT owner FROM items ORDER BY owner')->fetchAll(PDO::FETCH_COLUMN);
}
