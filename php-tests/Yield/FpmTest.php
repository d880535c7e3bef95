<?php

declare(strict_types=1);

namespace Voltaic\Tests\Yield;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Server;

/** @group servers */
final class FpmTest extends TestCase
{
    /**
     * @requires extension pdo_mysql
     * @requires extension redis
     * @requires extension curl
     */
    public function testTheExampleMakesItsCallsAtOnce(): void
    {
        $redis = new \Redis();
        $redis->connect('127.0.0.1', $port = Server::shared(Server::REDIS)->port);
        $redis->del('visits');
        // The status comes only after the visit has been counted, which the page does last.
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        $service = pcntl_fork();
        for ($visit = 1; $service === 0; ++$visit) {
            $client = @stream_socket_accept($listener, 120) ?: posix_kill(getmypid(), SIGKILL);
            fread($client, 1000);
            for ($tries = 0; (int) $redis->get('visits') < $visit && $tries < 20_000; ++$tries) {
                usleep(1000);
            }
            fwrite($client, "HTTP/1.0 200 OK\r\n\r\nvisit " . $redis->get('visits'));
            fclose($client);
        }
        try {
            $fpm = new Fpm(['auto_prepend_file' => ''], pools: ['page' => implode("\n", [
                'env[DATABASE_DSN] = "' . Server::shared(Server::MYSQL)->dsn() . '"',
                'env[STATUS_URL] = http://' . stream_socket_get_name($listener, false),
                "env[REDIS_PORT] = $port",
                'env[no_proxy] = 127.0.0.1',
            ])]);
            foreach ([1, 2] as $visit) {
                $body = $fpm->file(dirname(__DIR__, 2) . '/examples/fpm/page.php');
                $page = json_decode($body, true);
                self::assertSame(["visit $visit", $visit], [$page['status'] ?? $body, $page['visits'] ?? null]);
                self::assertNotFalse(strtotime($page['time']));
            }
            $fpm->stop();
        } finally {
            posix_kill($service, SIGKILL);
            pcntl_waitpid($service, $status);
        }
    }

    /** @dataProvider endings */
    public function testARequestThatEndsDuringAQueryLeavesNoReplyBehind(string $kind, string $ending): void
    {
        extension_loaded("pdo_$kind") || self::markTestSkipped("This PHP has no pdo_$kind");
        $connect = '$pdo = new PDO(' . var_export(Server::shared($kind)->dsn(), true)
            . ', options: [PDO::ATTR_PERSISTENT => true]);';
        $slow = $kind === Server::MYSQL ? 'SELECT 1 + SLEEP(0.1)' : 'SELECT 1 FROM pg_sleep(0.1)';
        $fpm = new Fpm(['voltaic.yielding' => '1', 'auto_prepend_file' => '']);

        $first = $fpm->code(<<<PHP
            $connect
            \$statement = \$pdo->prepare('$slow');
            \$statement->execute();
            [\$near, \$far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            Amp\async(fn () => \$statement->execute());
            Amp\async(fn () => \$pdo->query('SELECT 1'));
            Amp\async(fn () => fgets(\$near));
            Amp\async(function () { echo 'ending'; $ending })->await();
            PHP);
        self::assertStringStartsWith('ending', $first);
        self::assertSame('2', $fpm->code("$connect echo \$pdo->query('SELECT 2')->fetchColumn();"));
        $fpm->stop();
    }

    public static function endings(): iterable
    {
        foreach ([Server::MYSQL, Server::POSTGRES] as $kind) {
            yield "exit, $kind" => [$kind, 'exit;'];
            yield "fatal error, $kind" => [$kind, 'eval("class Twice {} class Twice {}");'];
        }
    }
}
