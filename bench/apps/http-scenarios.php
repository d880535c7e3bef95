<?php

// The client's side of http.php, and the document that it expects.

declare(strict_types=1);

require __DIR__ . '/harness.php';

/** About 2 KB as JSON. */
function document(string $path, ?string $page, ?string $session): string
{
    static $items;
    $items ??= array_map(static fn (int $i) => [
        'id' => 1000 + 37 * $i,
        'name' => 'Item ' . substr(md5("$i"), 0, 12),
        'price' => 199 + 113 * $i,
        'tags' => ['stock', $i % 3 ? 'new' : 'sale'],
        'updated' => gmdate('c', 1_700_000_000 + 86_413 * $i),
    ], range(1, 18));
    return json_encode(['path' => $path, 'page' => $page, 'session' => $session, 'items' => $items]);
}

function browserRequest(int $n, string $encodings): string
{
    return "GET /api/items/$n?page=2&sort=name HTTP/1.1\r\nHost: shop.example.com\r\nConnection: keep-alive\r\n"
        . "User-Agent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) "
        . "Chrome/130.0.0.0 Safari/537.36\r\n"
        . "Accept: application/json, text/plain, */*\r\nAccept-Encoding: $encodings\r\n"
        . "Accept-Language: en-GB,en;q=0.9\r\n"
        . "Referer: https://shop.example.com/items\r\nSec-Fetch-Dest: empty\r\nSec-Fetch-Mode: cors\r\n"
        . "Sec-Fetch-Site: same-origin\r\nCache-Control: no-cache\r\n"
        . "Cookie: session=s$n; theme=dark; consent=1\r\n\r\n";
}

function httpRound(string $scenario): Closure
{
    $hello = static fn ($socket) => check(httpBody($socket) === 'Hello', 'hello');
    $host = 'shop.example.com'; // league/uri is slower for a numeric host.
    $get = static fn ($socket) => fwrite($socket, "GET / HTTP/1.1\r\nHost: $host\r\n\r\n");
    $encodings = $scenario === 'gzip' ? 'gzip, deflate, br' : 'identity';
    return match ($scenario) {
        'hello' => inStep(dial(...), $get, $hello),
        'connect' => inStep(dial(...), $get, $hello, reconnect: true),
        'json', 'gzip' => inStep(
            dial(...),
            static fn ($socket, int $n) => fwrite($socket, browserRequest($n, $encodings)),
            static fn ($socket, int $n) => check(
                httpBody($socket) === document("/api/items/$n", '2', "s$n"),
                'document',
            ),
        ),
        'post' => inStep(
            dial(...),
            static function ($socket, int $n): void {
                $body = json_encode(['n' => $n, 'note' => str_repeat('lorem ', 160)]);
                fwrite($socket, "POST /api/notes/$n HTTP/1.1\r\nHost: shop.example.com\r\n"
                    . "User-Agent: client/1.0\r\nAccept: */*\r\n"
                    . "Content-Type: application/json\r\nContent-Length: " . strlen($body) . "\r\n\r\n$body");
            },
            static fn ($socket, int $n) => check(
                httpBody($socket) === json_encode(['path' => "/api/notes/$n", 'n' => $n]),
                'receipt',
            ),
        ),
        'h2' => static function (int $requests) use ($host): int {
            fclose(dial());
            $url = 'http://' . address() . '/';
            $report = (string) shell_exec("h2load -n $requests -c 5 -m 10 -H ':authority: $host' $url");
            $bytes = 5 * $requests;
            check(str_contains($report, "$requests 2xx") && str_contains($report, "($bytes) data"), $report);
            return $requests;
        },
    };
}
