<?php

declare(strict_types=1);

use Amp\Http\Client;
use Amp\Http\Server;
use Amp\Socket;

[, $pem, $patience] = $argv;
$release = new Amp\DeferredFuture();
$source = new Amp\DeferredCancellation();

$server = Server\SocketHttpServer::createForDirectAccess(new Psr\Log\NullLogger());
$tls = (new Socket\ServerTlsContext())->withDefaultCertificate(new Socket\Certificate($pem));
$server->expose('127.0.0.1:0', (new Socket\BindContext())->withTlsContext($tls));
$handler = function (Server\Request $request) use ($release, &$source): Server\Response {
    $path = $request->getUri()->getPath();
    $path === '/cancel' && $source->cancel();
    $path === '/echo' || $release->getFuture()->await();
    return new Server\Response(body: $path === '/echo' ? $request->getBody()->buffer() : '');
};
$server->start(new Server\RequestHandler\ClosureRequestHandler($handler), new Server\DefaultErrorHandler());
$origin = 'https://' . $server->getServers()[0]->getAddress();

foreach (['1.1', '2'] as $version) {
    $context = (new Socket\ConnectContext())
        ->withTlsContext((new Socket\ClientTlsContext('localhost'))->withCaFile($pem));
    $factory = new Client\Connection\DefaultConnectionFactory(null, $context);
    $pool = new Client\Connection\UnlimitedConnectionPool($factory);
    $client = (new Client\HttpClientBuilder())->usingPool($pool)->retry(0)->build();
    $send = function (string $path, ?Amp\Cancellation $token = null) use ($client, $origin, $version, $patience) {
        // Over HTTP/2, large echoes come back longer than their content-length, on the originals too.
        $body = random_bytes($path === '/echo' && $version !== '2' ? 40_000 : 100);
        $request = new Client\Request($origin . $path, 'POST', $body);
        $request->setProtocolVersions([$version]);
        $request->setTransferTimeout((float) $patience);
        $request->setInactivityTimeout((float) $patience);
        try {
            return $client->request($request, $token)->getBody()->buffer() === $body;
        } catch (Amp\CancelledException $error) {
            return ($error->getPrevious() ?? $error)::class;
        }
    };
    $burst = fn () => 'echoed ' . array_sum(
        Amp\Future\await(array_map(fn () => Amp\async($send, '/echo'), range(1, 10))),
    );
    $source = new Amp\DeferredCancellation();
    echo "HTTP/$version: ", $burst(), ', ', $send('/hang', new Amp\TimeoutCancellation(0.05)), ', ';
    echo $send('/cancel', $source->getCancellation()), ', ', $burst(), "\n";
}

$release->complete();
$server->stop();
echo "stopped\n";
