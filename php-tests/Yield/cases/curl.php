<?php

// needs: curl pcntl posix

require __DIR__ . '/../helpers.php';

function handle(string $url, array $options = []): CurlHandle
{
    $curl = curl_init($url);
    curl_setopt_array($curl, [CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => ''] + $options);
    return $curl;
}

[$address, $stop] = http_server();
pcntl_signal(SIGPIPE, fn () => print("the handler of SIGPIPE is still there\n"));
together('curl_exec', fn (int $i) => curl_exec(handle("http://$address/$i?batch=20")));
posix_kill(getmypid(), SIGPIPE);
pcntl_signal_dispatch();
pcntl_signal(SIGPIPE, SIG_IGN);

$shared = handle('');
together('one handle', function (int $i) use ($shared, $address): ?string {
    curl_setopt($shared, CURLOPT_URL, "http://$address/$i");
    $body = curl_exec($shared);
    return curl_getinfo($shared, CURLINFO_EFFECTIVE_URL) === "http://$address/$i" ? $body : null;
});

[$multi, $finished] = [curl_multi_init(), new WeakMap()];
together('one multi handle', function (int $i) use ($multi, $finished, $address): string {
    curl_multi_add_handle($multi, $curl = handle("http://$address/$i?batch=20"));
    while (true) {
        curl_multi_exec($multi, $running);
        while ($message = curl_multi_info_read($multi)) {
            $finished[$message['handle']] = true;
        }
        if (isset($finished[$curl])) {
            return curl_multi_getcontent($curl);
        }
        curl_multi_select($multi, FOR_EVER);
    }
});

together('a callback that waits', function (int $i) use ($address): ?string {
    curl_exec(handle("http://$address/$i", [CURLOPT_WRITEFUNCTION => function ($curl, string $data) use (&$body): int {
        usleep(1000);
        Amp\delay(0);
        return strlen($body .= $data);
    }]));
    return $body;
}, 3);

$curl = handle("http://$address/never", [CURLOPT_TIMEOUT_MS => 20]);
show('timeout', started(fn () => curl_exec($curl))->await(), curl_errno($curl) === CURLE_OPERATION_TIMEDOUT);
$curl = handle("http://$address/never");
show('cancelled', cancelled(fn () => curl_exec($curl)));
curl_setopt($curl, CURLOPT_URL, "http://$address/next");
show('the same handle again', started(fn () => curl_exec($curl))->await());
$stop();
