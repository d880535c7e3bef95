<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

/** A script of bench/servers, listening on a free loopback port. It stops with this object, or by itself in time. */
final class Server
{
    public readonly string $address;
    public readonly string $url;
    public readonly int $pid;
    /** @var resource */
    private $process;

    public function __construct(string $script, int $seconds)
    {
        $probe = stream_socket_server('tcp://127.0.0.1:0');
        $this->address = $address = stream_socket_get_name($probe, false);
        fclose($probe);

        $php = getenv('BENCH_PHP') ?: escapeshellarg(PHP_BINARY);
        $file = escapeshellarg(__DIR__ . "/../servers/$script");
        $port = parse_url("//$address", PHP_URL_PORT);
        $environment = ['AUTOLOAD' => getenv('VOLTAIC_HTTP_AUTOLOAD')] + getenv();
        $this->process = proc_open("exec env $php $file $port $seconds", [], $pipes, null, $environment);
        $this->pid = proc_get_status($this->process)['pid'];
        $this->url = "http://$address/";

        while (!@stream_socket_client("tcp://$address")) {
            $this->assertRunning();
            usleep(20_000);
        }
    }

    public function __destruct()
    {
        if (proc_get_status($this->process)['running']) {
            proc_terminate($this->process);
        }
        proc_close($this->process);
    }

    /** Why amphp/http-server cannot be put under load here, if it cannot. */
    public static function obstacle(): ?string
    {
        return match (true) {
            !is_file((string) getenv('VOLTAIC_HTTP_AUTOLOAD'))
                => 'set VOLTAIC_HTTP_AUTOLOAD to the vendor/autoload.php of a project that has amphp/http-server',
            !shell_exec('command -v wrk') => 'install the package wrk',
            default => null,
        };
    }

    public function assertRunning(): void
    {
        proc_get_status($this->process)['running'] or throw new RuntimeException('The server has stopped');
    }
}
