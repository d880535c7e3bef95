<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Amp\Future;
use Amp\Http\Server\Driver\Client;
use Amp\Http\Server\Request;
use Amp\Http\Server\Trailers;
use Amp\Socket\InternetAddress;
use Voltaic\Internal\HttpRequest;

/**
 * Makes the library's Request objects for one connection.
 *
 * @internal
 */
final class RequestBuilder
{
    /** Trailers cannot be changed, so all requests without any share this. */
    private static ?Trailers $noTrailers = null;

    private readonly UriBuilder $uris;

    /** A copy of the last request, if it had no body. A client repeats most headers, and adding one is dear. */
    private ?Request $template = null;

    public function __construct(private readonly Client $client, string $scheme)
    {
        $address = $client->getLocalAddress();
        $this->uris = new UriBuilder($scheme, $address instanceof InternetAddress ? $address->getPort() : null);
    }

    public function build(HttpRequest $head, ?StreamedBody $body): Request
    {
        $uri = $this->uris->build($head);
        $headers = $head->headers;
        $template = $this->template;
        if ($template && $head->changedHeaders !== null && $head->body === '') {
            foreach ($head->changedHeaders as $i) {
                $template->setHeader($headers[$i], $headers[$i + 1]);
            }
            $request = clone $template;
            $request->setMethod($head->method);
            $request->setUri($uri);
            $request->setProtocolVersion($head->protocol);
            return $request;
        }

        $request = new Request($this->client, $head->method, $uri, [], '', $head->protocol);
        if ($body) {
            $body->attachTo($request);
        } elseif ($head->body !== '' && $head->body !== null) {
            $request->setBody(new BufferedBody($head->body));
            $request->setTrailers(self::$noTrailers ??= new Trailers(Future::complete([])));
        }
        for ($i = 0, $count = \count($headers); $i < $count; $i += 2) {
            $request->addHeader($headers[$i], $headers[$i + 1]);
        }

        // setHeader() could not replace one value of a repeated name.
        $this->template = $head->body === '' && 2 * \count($request->getHeaders()) === $count ? clone $request : null;
        return $request;
    }
}
