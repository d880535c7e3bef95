<?php

declare(strict_types=1);

namespace Voltaic\Http\Internal;

use Psr\Http\Message\UriInterface;

/**
 * A request's URI. Building league/uri's takes several times as long as the rest of a request, so that is left until
 * a changed copy is wanted.
 *
 * @internal
 */
final class LazyUri implements UriInterface, \JsonSerializable
{
    /**
     * @param UriInterface $origin Has only a scheme, host and port.
     * @param string $path Like the query, in the form that $origin's class would give it.
     */
    public function __construct(
        private readonly UriInterface $origin,
        private readonly string $path,
        private readonly string $query,
    ) {
    }

    public function getScheme(): string
    {
        return $this->origin->getScheme();
    }

    public function getAuthority(): string
    {
        return $this->origin->getAuthority();
    }

    public function getUserInfo(): string
    {
        return '';
    }

    public function getHost(): string
    {
        return $this->origin->getHost();
    }

    public function getPort(): ?int
    {
        return $this->origin->getPort();
    }

    public function getPath(): string
    {
        return $this->path;
    }

    public function getQuery(): string
    {
        return $this->query;
    }

    public function getFragment(): string
    {
        return '';
    }

    public function withScheme(string $scheme): UriInterface
    {
        return $this->build()->withScheme($scheme);
    }

    public function withUserInfo(string $user, ?string $password = null): UriInterface
    {
        return $this->build()->withUserInfo($user, $password);
    }

    public function withHost(string $host): UriInterface
    {
        return $this->build()->withHost($host);
    }

    public function withPort(?int $port): UriInterface
    {
        return $this->build()->withPort($port);
    }

    public function withPath(string $path): UriInterface
    {
        return $this->origin->withPath($path)->withQuery($this->query);
    }

    public function withQuery(string $query): UriInterface
    {
        return $this->origin->withPath($this->path)->withQuery($query);
    }

    public function withFragment(string $fragment): UriInterface
    {
        return $this->build()->withFragment($fragment);
    }

    public function __toString(): string
    {
        return $this->origin . $this->path . ($this->query === '' ? '' : "?$this->query");
    }

    public function jsonSerialize(): string
    {
        return $this->__toString();
    }

    private function build(): UriInterface
    {
        return $this->withQuery($this->query);
    }
}
