<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use Random\Engine\Mt19937;
use Random\Randomizer;

/** Seeded requests, and damage to them. */
final class RequestGenerator
{
    private const LETTERS = 'abcdefXYZ0123456789';
    private const SPLINTERS = [
        "\r", "\n", "\r\n", "\r\n\r\n", "\r\n ", "\0", ' ', "\t", ':', ';', '"', '%', '0', 'ffffffffffffffff', "\xff",
        "Content-Length: 3\r\n", "Transfer-Encoding: chunked\r\n", "Host: b\r\n", "0\r\n\r\n", 'CONNECT ', '[', ']',
        "Connection: upgrade\r\nUpgrade: x\r\n", "Expect: 100-continue\r\n",
    ];

    private readonly Randomizer $random;

    public function __construct(int $seed)
    {
        $this->random = new Randomizer(new Mt19937($seed));
    }

    /** @return array{string, array<string, mixed>} A valid request, and what ScriptedClient::parse() should see. */
    public function request(): array
    {
        $line = $this->pick(['GET', 'POST', 'PUT', 'HEAD', 'PROPFIND', 'QUERY']) . " {$this->target()} HTTP/1.1";
        $headers = [[$this->pick(['Host', 'host', 'HOST']), $this->host()], ...$this->fields()];
        [$body, $coded, $trailers] = ['', '', []];
        $framing = $this->pick(['none', 'length', 'chunks']);
        if ($framing === 'length') {
            $body = $coded = $this->text("ab\r\n\0", 40);
            $headers[] = ['Content-Length', (string) strlen($body)];
        } elseif ($framing === 'chunks') {
            for ($count = $this->random->getInt(0, 3); $count > 0; $count--) {
                $body .= $chunk = 'c' . $this->text("0\r\n", 20);
                $coded .= sprintf($this->pick(['%x', '%X', '%03x']), strlen($chunk))
                    . $this->pick(['', '', ';a', ';a=b', ';a="b c"']) . "\r\n$chunk\r\n";
            }
            $coded .= "0\r\n" . $this->section($trailers = $this->fields());
            $headers[] = ['Transfer-Encoding', $this->pick(['chunked', 'Chunked'])];
        }
        $headers = $this->random->shuffleArray($headers);
        return [
            $this->pick(['', '', "\r\n"]) . "$line\r\n" . $this->section($headers) . $coded,
            ['line' => $line, 'headers' => array_merge(...$headers), 'body' => $body]
                + ['trailers' => array_merge(...$trailers)],
        ];
    }

    /** Requests without bodies, as one client sends them: mostly the same headers, and some values that change. */
    public function similarRequests(int $count): string
    {
        [$bytes, $headers] = ['', [['Host', $this->host()], ['Cookie', 'a=1'], ...$this->fields()]];
        for (; $count > 0; $count--) {
            $some = $this->random->getInt(1, count($headers) - 1);
            match ($this->random->getInt(0, 5)) {
                0 => $headers[] = [$this->pick(['Cookie', 'cookie', 'Accept', 'X-New']), 'b=2'],
                1 => $headers[$some][0] = $this->pick([strtoupper($headers[$some][0]), 'Accept', 'X-Other']),
                2, 3 => $headers[$some][1] = 'c=' . $this->text(self::LETTERS, 3),
                4 => $headers[0][1] = $this->host(),
                5 => null,
            };
            $bytes .= $this->pick(['GET', 'DELETE']) . " {$this->target()} HTTP/1.1\r\n" . $this->section($headers);
        }
        return $bytes;
    }

    public function target(): string
    {
        $part = fn (): string => $this->pick([
            $this->text(self::LETTERS . '/', 8),
            $this->text(self::LETTERS . "/.-_~!$&'()*+,;=:@", 6),
            $this->pick(['%20', '%2f', '%2F', '%41', '%7e', '%00', '%C3%a9', '%25', '..', './', '/', '']),
            $this->random->getInt(0, 4) ? '' : $this->pick(['%', '%z', '[', ']', '|', '^', '{', '\\', '"', 'é', '#f']),
        ]);
        return '/' . $part() . $part() . $this->pick(['', '?', '?' . $part() . $part(), '?a=' . $part() . '?']);
    }

    public function host(): string
    {
        $international = extension_loaded('intl') ? 'xn--bcher-kva.ch' : 'a-b.ch'; // league/uri needs it for that.
        return $this->pick(['example.com', 'Shop.EXAMPLE.com', 'localhost', '127.0.0.1', '[::1]', $international])
            . $this->pick(['', '', ':80', ':443', ':8080']);
    }

    public function damage(string $bytes): string
    {
        for ($count = $this->random->getInt(1, 3); $count > 0; $count--) {
            $splinter = $this->pick(self::SPLINTERS);
            $bytes = substr_replace(
                $bytes,
                $this->pick(['', $splinter, $splinter, $this->random->getBytes(1)]),
                $this->random->getInt(0, strlen($bytes)),
                $this->pick([0, 0, 1, 1, 2, 9]),
            );
        }
        return $bytes;
    }

    /** @return list<string> */
    public function cut(string $bytes): array
    {
        return str_split($bytes, $this->random->getInt(1, 30));
    }

    /** @return list<array{string, string}> */
    private function fields(): array
    {
        $fields = [];
        for ($count = $this->random->getInt(0, 3); $count > 0; $count--) {
            $name = $this->pick(['Accept', 'accept', 'X-' . $this->text(self::LETTERS . '_.~', 6)]);
            $fields[] = [$name, trim($this->text(self::LETTERS . " \t:,\"\xe9", 12))];
        }
        return $fields;
    }

    /** @param list<array{string, string}> $fields */
    private function section(array $fields): string
    {
        $line = fn (array $field): string
            => "$field[0]:" . $this->pick([' ', ' ', '', " \t"]) . $field[1] . $this->pick(['', '', ' ']) . "\r\n";
        return implode(array_map($line, $fields)) . "\r\n";
    }

    private function text(string $alphabet, int $longest): string
    {
        for ($text = '', $length = $this->random->getInt(0, $longest); $length > 0; $length--) {
            $text .= $alphabet[$this->random->getInt(0, strlen($alphabet) - 1)];
        }
        return $text;
    }

    private function pick(array $choices): mixed
    {
        return $choices[$this->random->getInt(0, count($choices) - 1)];
    }
}
