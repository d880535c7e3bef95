<?php

declare(strict_types=1);

namespace Voltaic\Tests\Sockets;

/** Makes both ends of a connection in this process, so that what each end sees follows from the program alone. */
final class Connection
{
    public const KINDS = ['tcp', 'tcp', 'tcp', 'unix', 'pair', 'tls'];

    private array $servers = [];

    public function __construct(private readonly string $directory, private readonly string $certificate)
    {
    }

    /** @return array{resource, resource} non-blocking and unbuffered */
    public function open(string $kind): array
    {
        $ends = $kind === 'pair' ? stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0) : $this->connect($kind);
        foreach ($ends as $end) {
            stream_set_blocking($end, false);
            stream_set_read_buffer($end, 0);
        }
        while ($kind === 'tls' && !self::shakeHands(...$ends)) {
            continue;
        }
        return $ends;
    }

    private function connect(string $kind): array
    {
        $context = stream_context_create([
            'socket' => ['tcp_nodelay' => true],
            'ssl' => ['local_cert' => $this->certificate, 'verify_peer' => false, 'verify_peer_name' => false],
        ]);
        [$scheme, $address] = $kind === 'unix' ? ['unix', "$this->directory/" . getmypid()] : ['tcp', '127.0.0.1:0'];
        $server = $this->servers[$scheme] ??= stream_socket_server("$scheme://$address", context: $context);
        $client = stream_socket_client("$scheme://" . stream_socket_get_name($server, false), context: $context);
        return [$client, stream_socket_accept($server)];
    }

    private static function shakeHands($client, $server): bool
    {
        static $done = [];
        $methods = [[$client, STREAM_CRYPTO_METHOD_TLSv1_2_CLIENT], [$server, STREAM_CRYPTO_METHOD_TLSv1_2_SERVER]];
        foreach ($methods as [$end, $method]) {
            $done[(int) $end] = ($done[(int) $end] ?? 0) ?: stream_socket_enable_crypto($end, true, $method);
            $done[(int) $end] !== false || throw new \RuntimeException('The TLS handshake failed');
        }
        return $done[(int) $client] && $done[(int) $server];
    }
}
