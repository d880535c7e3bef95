<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use League\Uri\Contracts\UriException;
use League\Uri\Http;
use Psr\Http\Message\UriInterface;
use Voltaic\Internal\HttpException;
use Voltaic\Internal\HttpRequest;

/**
 * Makes the URIs of one connection's requests. league/uri judges each host once, and every unusual target.
 *
 * @internal
 */
final class UriBuilder
{
    private const MAX_ORIGINS = 1024;
    private const MAX_HOST_LENGTH = 255;

    /** @var array<string, UriInterface> */
    private static array $origins = [];

    /** The last request's, which the next one nearly always repeats. */
    private string $host = '';
    private ?int $port = null;
    private UriInterface $origin;

    /** @param int|null $localPort For a Host header that names no port. */
    public function __construct(private readonly string $scheme, private readonly ?int $localPort)
    {
    }

    /** @throws HttpException */
    public function build(HttpRequest $head): UriInterface
    {
        try {
            if ($head->path === null) {
                return $this->parse($head);
            }
            if ($head->host !== $this->host || $head->port !== $this->port) {
                $this->origin = $this->findOrigin($head);
                $this->host = $head->host;
                $this->port = $head->port;
            }
            return new LazyUri($this->origin, $head->path, $head->query);
        } catch (UriException $exception) {
            throw new HttpException('Bad Request: invalid target', 400, $exception);
        }
    }

    private function findOrigin(HttpRequest $head): UriInterface
    {
        $key = "$this->scheme://$head->host:" . ($head->port ?? $this->localPort);
        if (isset(self::$origins[$key])) {
            return self::$origins[$key];
        }
        $origin = $this->compose($head, '', null);
        if (\count(self::$origins) >= self::MAX_ORIGINS) {
            self::$origins = [];
        }
        return \strlen($head->host) > self::MAX_HOST_LENGTH ? $origin : self::$origins[$key] = $origin;
    }

    private function compose(HttpRequest $head, string $path, ?string $query): UriInterface
    {
        return Http::fromComponents([
            'scheme' => $this->scheme,
            'host' => $head->host,
            'port' => $head->port ?? $this->localPort,
            'path' => $path,
            'query' => $query,
        ]);
    }

    private function parse(HttpRequest $head): UriInterface
    {
        $target = $head->target;
        if ($target === '*') {
            return $this->findOrigin($head);
        }
        if ($target[0] === '/') {
            $parts = \explode('?', \explode('#', $target, 2)[0], 2);
            return $this->compose($head, $parts[0], $parts[1] ?? null);
        }
        if ($head->method === 'CONNECT') {
            $uri = Http::new("//$target");
            return $uri->getPort() && \strpbrk($target, '/?#@') === false
                ? $uri
                : throw new HttpException('Bad Request: invalid connect target', 400);
        }
        return $this->parseAbsolute($head);
    }

    private function parseAbsolute(HttpRequest $head): UriInterface
    {
        $uri = Http::new($head->target);
        $defaultPort = ['http' => 80, 'https' => 443][$uri->getScheme()] ?? null;
        if ($defaultPort === null || $uri->getPath() === '') {
            throw new HttpException('Bad Request: invalid target', 400);
        }
        $hostPorts = $head->port === null ? [$defaultPort, $this->localPort] : [$head->port];
        $port = $uri->getPort() ?? $defaultPort;
        if (\strcasecmp($uri->getHost(), $head->host) !== 0 || !\in_array($port, $hostPorts, true)) {
            throw new HttpException('Bad Request: target host mis-matched to host header', 400);
        }
        return $uri;
    }
}
