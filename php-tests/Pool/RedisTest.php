<?php

declare(strict_types=1);

namespace Voltaic\Tests\Pool;

use Amp\ByteStream\StreamException;
use Amp\Future;
use Amp\Socket\ConnectException;
use Amp\Socket\DnsSocketConnector;
use Amp\Socket\Socket;
use Async\CircuitBreakerState;
use Async\Pool;
use Async\ServiceUnavailableException;
use Voltaic\ConsecutiveFailures;
use Voltaic\Tests\Support\Server;

use function Amp\async;
use function Amp\delay;

/** 1,000 coroutines share ten connections to a server that is killed and restarted under them. */
final class RedisTest extends PoolTestCase
{
    private const CLIENTS = 1000;

    /** Sends a command whose reply is a bulk string. */
    private static function ask(Socket $connection, string $command): string
    {
        $connection->write("$command\r\n");
        for ($reply = ''; !preg_match('/^\$\d+\r\n(.*)\r\n$/sD', $reply, $match);) {
            $reply .= $connection->read() ?? throw new StreamException('The server has gone');
        }
        return $match[1];
    }

    private static function info(Pool $pool, string $field): int
    {
        preg_match("/^$field:(\\d+)/m", $pool->with(fn (Socket $redis) => self::ask($redis, 'INFO')), $match);
        return (int) $match[1];
    }

    public function testServiceResumesAfterAnOutage(): void
    {
        $redis = new Server(Server::REDIS);
        $address = "127.0.0.1:$redis->port";

        $open = $mostOpen = $attempts = $refused = 0;
        $pool = new Pool(
            factory: function () use ($address, &$open, &$mostOpen, &$attempts): Socket {
                ++$attempts;
                $connection = (new DnsSocketConnector())->connect($address);
                $mostOpen = max($mostOpen, ++$open);
                return $connection;
            },
            destructor: function (Socket $connection) use (&$open): void {
                --$open;
                $connection->close();
            },
            healthcheck: fn (Socket $connection) => self::ask($connection, 'ECHO alive') === 'alive',
            beforeRelease: fn (Socket $connection) => $connection->isReadable() && $connection->isWritable(),
            min: 2,
            max: 10,
            healthcheckInterval: 50,
        );
        $pool->setCircuitBreakerStrategy(new ConsecutiveFailures(threshold: 5, cooldown: 0.05));

        $served = $replies = [];
        $running = true;
        $client = function (int $id) use ($pool, &$served, &$refused, &$replies, &$running): void {
            while ($running) {
                try {
                    $reply = $pool->with(fn (Socket $connection) => self::ask($connection, "ECHO $id"));
                    $replies[$reply === "$id" ? 'own' : 'crossed'] = $served[$id] = true;
                } catch (ServiceUnavailableException) {
                    ++$refused;
                    delay(0.02);
                } catch (StreamException | ConnectException) {
                    continue;
                }
            }
        };
        $everyoneIsServed = function () use (&$served): bool {
            return count($served) === self::CLIENTS;
        };
        $clients = array_map(fn (int $id) => async($client, $id), range(1, self::CLIENTS));
        try {
            self::until($everyoneIsServed);
            self::assertSame([10, 10, 0], [self::info($pool, 'connected_clients'), $attempts, $refused]);

            $redis->kill();
            self::until(fn () => $pool->getState() === CircuitBreakerState::INACTIVE);
            [$attempts, $refused, $since] = [0, 0, hrtime(true)];
            self::until(function () use (&$refused, &$open): bool {
                return $refused > 3 * self::CLIENTS && $open === 0;
            });
            // One probe for each cooldown, one refill for each health check, and whoever had a slot already.
            self::assertLessThanOrEqual(12 + 2 * (hrtime(true) - $since) / 50e6, $attempts);

            $served = [];
            $redis->start();
            self::until($everyoneIsServed);
            self::assertSame(CircuitBreakerState::ACTIVE, $pool->getState());
        } finally {
            $running = false;
            Future\await($clients);
            $pool->close();
        }
        self::until(fn () => count($pool) === 0);
        self::assertSame([['own'], 10, 0], [array_keys($replies), $mostOpen, $open]);
    }
}
