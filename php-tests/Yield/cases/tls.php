<?php

// needs: openssl

require __DIR__ . '/../helpers.php';
require getenv('AUTOLOAD');

$certificate = new Voltaic\Tests\Support\SelfSignedCertificate();
[$address, $stop] = http_server('tls', ['local_cert' => $certificate->path]);
$context = stream_context_create(['ssl' => ['cafile' => $certificate->path, 'peer_name' => 'localhost']]);
together('https://', fn (int $i) => file_get_contents("https://$address/$i?batch=5", context: $context), 5);

$client = started(fn () => stream_socket_client("tls://$address", context: $context))->await();
fwrite($client, "GET /never HTTP/1.1\r\n\r\n");
show('cancelled', cancelled(fn () => fgets($client)));

$warnings = [];
set_error_handler(function (int $level, string $message) use (&$warnings): void {
    $warnings[Fiber::getCurrent() ? spl_object_id(Fiber::getCurrent()) : 0] ??= $message;
}, E_WARNING);
show('an unknown certificate', started(fn () => file_get_contents("https://$address/a"))->await());
show('says so', (bool) preg_grep('/certificate verify failed/', $warnings));
$stop();
