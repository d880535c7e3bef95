<?php

// servers: pgsql
// needs: pgsql
// options: error_reporting=22527

require __DIR__ . '/../helpers.php';

$place = 'host=localhost user=postgres port=' . getenv('SERVER_PORT');
$ask = fn (PgSql\Connection $link, int $i) => pg_fetch_result(pg_query($link, slow_query($i, 0.001)), 0, 0);

together('own links', fn (int $i) => $ask(pg_connect($place, PGSQL_CONNECT_FORCE_NEW), $i));
together('persistent', fn (int $i) => $ask(pg_pconnect($place), $i));
$links = each_of(3, fn () => pg_connect("$place application_name=shared"));
show('equal strings share a link', $links[0] === $links[1] && $links[1] === $links[2]);

$link = $links[0];
together('one link', fn (int $i) => $ask($link, $i));
together('sent, and collected later', function (int $i) use ($link): string {
    pg_send_query($link, "SELECT $i");
    usleep(100);
    $value = pg_fetch_result(pg_get_result($link), 0, 0);
    pg_get_result($link);
    return $value;
});

$query = started(fn () => $ask($link, 1));
show('the default link', outcome(fn () => pg_query('SELECT 2')));
$closing = started(fn () => pg_close($link));
show('closed during a query', $query->await(), $closing->await());

$link = pg_connect($place, PGSQL_CONNECT_FORCE_NEW);
show('cancelled', cancelled(fn () => pg_query($link, slow_query(1, 30))), @pg_query($link, 'SELECT 2'));
