<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

/**
 * A private server on a free loopback port. Only Redis is sure to be installed outside `@group servers`.
 *
 *     $pdo = new PDO(Server::shared(Server::MYSQL)->dsn());
 *
 * A test that kills or restarts a server makes its own with `new`. It is stopped when the object dies.
 */
final class Server
{
    public const MYSQL = 'mysql';
    public const POSTGRES = 'pgsql';
    public const REDIS = 'redis';
    public const MEMCACHED = 'memcached';
    /** Answers every request with "hello". */
    public const NGINX = 'nginx';

    private const LIFETIME = 1800;

    /** @var array<string, self> */
    private static array $shared = [];

    public readonly int $port;
    /**
     * @var resource Bound to the port, so that the kernel gives it to nobody else while the server is down. It does
     *     not listen, which lets the server bind too.
     */
    private $reservation;
    private readonly TemporaryDirectory $directory;
    private readonly int $owner;
    private ?Process $process = null;

    public function __construct(private readonly string $kind)
    {
        $this->owner = getmypid();
        $this->directory = new TemporaryDirectory();
        $this->reservation = stream_socket_server('tcp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
        $this->port = parse_url('tcp://' . stream_socket_get_name($this->reservation, false), PHP_URL_PORT);
        $this->install();
        $this->start();
    }

    /** One of each kind for the whole run. */
    public static function shared(string $kind): self
    {
        // Before PHP calls the destructors that are left, in an order that would end the process first.
        self::$shared || register_shutdown_function(fn () => self::$shared = []);
        return self::$shared[$kind] ??= new self($kind);
    }

    public static function isInstalled(string $kind): bool
    {
        return (bool) glob(match ($kind) {
            self::MYSQL => '/usr/sbin/mariadbd',
            self::POSTGRES => '/usr/lib/postgresql/*/bin/postgres',
            self::REDIS => '/usr/bin/redis-server',
            self::MEMCACHED => '/usr/bin/memcached',
            self::NGINX => '/usr/sbin/nginx',
        });
    }

    /** For PDO. It names the user, who needs no password. */
    public function dsn(): string
    {
        return match ($this->kind) {
            self::MYSQL => "mysql:host=127.0.0.1;port=$this->port;dbname=test;user=root",
            self::POSTGRES => "pgsql:host=127.0.0.1;port=$this->port;dbname=postgres;user=postgres",
        };
    }

    /** Starts it again after kill(), with its data and on its port. */
    public function start(): void
    {
        [$command, $greeting] = $this->command("{$this->directory->path}/data", "{$this->directory->path}/pid");
        $this->process = new Process($command, ['LD_PRELOAD' => null], self::LIFETIME);
        $this->process->waitUntil(fn (Process $it) => str_contains($it->stdout() . $it->stderr(), $greeting));
    }

    /** Ends it as a crash would. */
    public function kill(): void
    {
        $isPostgres = $this->kind === self::POSTGRES;
        $pid = (int) file_get_contents($this->directory->path . ($isPostgres ? '/data/postmaster.pid' : '/pid'));
        $pid > 1 || throw new \RuntimeException("The $this->kind server has written no process id");
        // On SIGQUIT PostgreSQL takes its backends and its shared memory with it.
        posix_kill($pid, $isPostgres ? SIGQUIT : SIGKILL);
        [$process, $this->process] = [$this->process, null];
        $process->wait(SIGKILL);
    }

    public function __destruct()
    {
        $this->process && $this->owner === getmypid() && $this->kill();
    }

    private function install(): void
    {
        $data = "{$this->directory->path}/data";
        mkdir($data, 0700);
        if ($this->kind === self::POSTGRES && posix_geteuid() === 0) {
            chown($data, posix_getpwnam('postgres')['uid']); // A debug build of PHP cannot look the name up here.
        }
        $command = match ($this->kind) {
            self::MYSQL => [
                'mariadb-install-db', ...self::mariadbOptions($data), '--auth-root-authentication-method=normal',
            ],
            self::POSTGRES => [...self::postgres('initdb'), '--no-sync', '-A', 'trust', '-U', 'postgres', '-D', $data],
            default => ['true'],
        };
        $result = (new Process($command, ['LD_PRELOAD' => null], 120))->wait();
        $result->exitCode === 0 || throw new \RuntimeException("Cannot set up the $this->kind server: $result");
    }

    /** @return array{list<string>, string} the command, and what the server prints once it is ready */
    private function command(string $data, string $pidFile): array
    {
        return match ($this->kind) {
            self::MYSQL => [[
                '/usr/sbin/mariadbd', ...self::mariadbOptions($data), "--socket=$data/socket", "--pid-file=$pidFile",
                "--port=$this->port", '--bind-address=127.0.0.1', '--skip-name-resolve', '--max-connections=300',
                '--innodb-flush-log-at-trx-commit=2',
            ], 'ready for connections'],
            self::POSTGRES => [[
                ...self::postgres('postgres'), '-D', $data, '-p', "$this->port", '-c', 'listen_addresses=127.0.0.1',
                '-c', 'unix_socket_directories=', '-c', 'max_connections=200', '-c', 'fsync=off', '-c', 'lc_messages=C',
            ], 'ready to accept connections'],
            self::REDIS => [[
                'redis-server', '--port', "$this->port", '--bind', '127.0.0.1', '--save', '', '--dir', $data,
                '--pidfile', $pidFile,
            ], 'Ready to accept connections'],
            self::MEMCACHED => [[
                'sh', '-c', 'echo $$ >"$0" && exec "$@"', $pidFile,
                'memcached', '-u', self::user(), '-l', '127.0.0.1', '-p', "$this->port", '-t', '1', '-vv',
            ], 'server listening'],
            self::NGINX => [
                ['/usr/sbin/nginx', '-e', 'stderr', '-p', $data, '-c', $this->writeNginxSettings($pidFile)],
                'getrlimit',
            ],
        };
    }

    private function writeNginxSettings(string $pidFile): string
    {
        return $this->directory->write('nginx.conf', <<<CONF
            daemon off; master_process off; pid $pidFile; error_log stderr notice; events {}
            http {
                access_log off; keepalive_requests 10000000; client_body_temp_path t; proxy_temp_path t;
                fastcgi_temp_path t; uwsgi_temp_path t; scgi_temp_path t;
                server { listen 127.0.0.1:$this->port; location / { return 200 "hello"; } }
            }
            CONF);
    }

    /** @return list<string> */
    private static function mariadbOptions(string $data): array
    {
        return ['--no-defaults', "--datadir=$data", '--user=' . self::user(), '--innodb-log-file-size=8M'];
    }

    /** @return list<string> PostgreSQL refuses to run as root */
    private static function postgres(string $program): array
    {
        $paths = glob("/usr/lib/postgresql/*/bin/$program") ?: [$program];
        $asUser = ['setpriv', '--reuid=postgres', '--regid=postgres', '--clear-groups', 'env', '-C', '/'];
        return [...(posix_geteuid() === 0 ? $asUser : []), end($paths)];
    }

    private static function user(): string
    {
        return posix_getpwuid(posix_geteuid())['name'];
    }
}
