<?php

// servers: redis
// needs: redis

require __DIR__ . '/../helpers.php';

function connect(string $method = 'connect'): Redis
{
    $redis = new Redis();
    $redis->$method('127.0.0.1', (int) getenv('SERVER_PORT'));
    return $redis;
}

$redis = connect();
$redis->flushAll();
together('own connections', fn (int $i) => connect()->echo("$i"));
together('persistent', fn (int $i) => connect('pconnect')->echo("$i"));
together('and again', fn (int $i) => connect('pconnect')->echo("$i"));
together('one connection', fn (int $i) => $redis->set("key $i", $i) ? $redis->get("key $i") : null);
together('MULTI', function (int $i) use ($redis): ?string {
    $redis->multi()->set('key', $i);
    usleep(100);
    $replies = $redis->get('key')->exec();
    return count($replies) === 2 ? $replies[1] : null;
});

$pop = started(fn () => $redis->blPop('list', FOR_EVER));
$closing = started(fn () => $redis->close());
connect()->rPush('list', 'item');
show('closed during a command', $pop->await(), $closing->await());

$redis = connect();
show('cancelled', cancelled(fn () => $redis->blPop('list', FOR_EVER)));
connect()->rPush('list', 'late');
$next = outcome(fn () => $redis->echo('own'));
show('the next command gets its own reply, or none', $next === 'own' || str_starts_with($next, 'RedisException'));

$redis = connect();
$redis->setOption(Redis::OPT_READ_TIMEOUT, 0.01);
show('timeout', substr(started(fn () => $redis->blPop('nothing', FOR_EVER))->await(), 0, 26));

ini_set('redis.pconnect.pooling_enabled', '0');
together('persistent, without pooling', fn (int $i) => connect('pconnect')->echo("$i"));
