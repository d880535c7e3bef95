<?php

// servers: memcached
// needs: memcached

require __DIR__ . '/../helpers.php';

function connect(?string $persistentId = null): Memcached
{
    $cache = new Memcached($persistentId);
    $cache->getServerList() || $cache->addServer('127.0.0.1', (int) getenv('SERVER_PORT'));
    return $cache;
}

// libmemcached waits only if the reply has not come yet, so how many calls overlap varies.
$roundTrip = fn (Memcached $cache, int $i) => $cache->set("key$i", $i) ? $cache->get("key$i") : null;
$shared = connect();
show('own connections', each_of(20, fn (int $i) => $roundTrip(connect(), $i)) === range(0, 19));
show('one connection', each_of(20, fn (int $i) => $roundTrip($shared, $i)) === range(0, 19));
show('persistent', each_of(20, fn (int $i) => $roundTrip(connect('id'), $i)) === range(0, 19));

$listener = stream_socket_server('tcp://127.0.0.1:0');
$cache = new Memcached();
$cache->setOption(Memcached::OPT_POLL_TIMEOUT, FOR_EVER * 1000);
$cache->addServer('127.0.0.1', parse_url('tcp://' . stream_socket_get_name($listener, false), PHP_URL_PORT));
$get = started(fn () => $cache->get('key'));
$peer = Voltaic\yielding(fn () => stream_socket_accept($listener));
Voltaic\yielding(fn () => fgets($peer));
fwrite($peer, "VALUE key 0 4\r\nslow\r\nEND\r\n");
show('a slow server', $get->await());
show('cancelled', cancelled(fn () => $cache->get('key')));
