<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use PHPUnit\Framework\Assert;

/**
 * php-fpm on a unix socket, with Php's default settings. One worker by default, so that consecutive requests
 * share a process. Skips the test when this PHP has no php-fpm. End with stop(), which reports crashes.
 */
final class Fpm
{
    private readonly TemporaryDirectory $directory;
    private readonly Process $master;
    private bool $running = false;

    /**
     * @param array<string, string> $pools the name of each pool, and more lines for its configuration
     * @param bool $withIniFiles without them, no extension is loaded but opcache, if $ini enables it
     */
    public function __construct(
        array $ini = [],
        int $workers = 1,
        private readonly array $pools = ['test' => ''],
        bool $withIniFiles = true,
        array $environment = [],
    ) {
        $prefix = dirname(PHP_BINARY, 2) . '/sbin/php-fpm';
        $binaries = array_filter([$prefix . PHP_MAJOR_VERSION . '.' . PHP_MINOR_VERSION, $prefix], is_executable(...));
        $binary = reset($binaries) ?: Assert::markTestSkipped('This PHP has no php-fpm');

        $this->directory = new TemporaryDirectory();
        $text = "[global]\nerror_log = {$this->directory->path}/log\n";
        foreach ($pools as $name => $lines) {
            $text .= <<<INI
                [$name]
                listen = {$this->directory->path}/$name.socket
                pm = static
                pm.max_children = $workers
                clear_env = no
                catch_workers_output = yes
                decorate_workers_output = no
                $lines

                INI;
        }
        $config = $this->directory->write('fpm.conf', $text);
        $options = ['--nodaemonize', '--force-stderr', '--allow-to-run-as-root', '--fpm-config', $config];
        if (!$withIniFiles) {
            $loadsOpcache = ($ini['opcache.enable'] ?? false) && Environment::hasSharedExtension('opcache');
            array_push($options, '-n', ...$loadsOpcache ? ['-d', 'zend_extension=opcache'] : []);
        }
        $command = [...Environment::wrapper(), $binary, ...$options, ...Php::options($ini + Php::defaultIni())];
        $this->master = new Process($command, $environment, timeout: 60);
        $this->master->waitUntil(fn (Process $master) => str_contains($master->stderr(), 'ready to handle'));
        $this->running = true;
    }

    /** The master leaves its process group, so a test that fails would leave it running. */
    public function __destruct()
    {
        $this->running && $this->endMaster();
    }

    /** Runs code as a request and returns the body. Equal code is the same file, which opcache then reuses. */
    public function code(string $code, array $query = [], ?string $pool = null): string
    {
        $name = md5($code) . '.php';
        $path = "{$this->directory->path}/$name";
        is_file($path) || $this->directory->write($name, Php::source($code));
        return $this->file($path, $query, $pool);
    }

    /** @param array<string, string> $parameters more FastCGI parameters, such as PHP_ADMIN_VALUE */
    public function file(string $path, array $query = [], ?string $pool = null, array $parameters = []): string
    {
        $pool ??= array_key_first($this->pools);
        $client = new Process(['cgi-fcgi', '-bind', '-connect', "{$this->directory->path}/$pool.socket"], [
            'REQUEST_METHOD' => 'GET',
            'SCRIPT_FILENAME' => $path,
            'QUERY_STRING' => http_build_query($query),
            'LD_PRELOAD' => null,
        ] + $parameters);
        $response = $client->wait();
        return explode("\r\n\r\n", $response->stdout, 2)[1]
            ?? Assert::fail("No response from php-fpm: $response\n--- log\n" . $this->log());
    }

    public function log(): string
    {
        return $this->master->stderr();
    }

    /** Fails if a worker crashed or a memory checker reported. */
    public function stop(): void
    {
        $this->code(''); // A lone worker takes this only after it has cleaned up the request before.
        $log = $this->log();
        $this->endMaster();
        Assert::assertStringNotContainsString('exited on signal', $log);
    }

    private function endMaster(): void
    {
        $this->running = false;
        $this->master->terminate();
        $this->master->wait(SIGTERM);
    }
}
