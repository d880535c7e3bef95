<?php

declare(strict_types=1);

namespace Voltaic\Tests\Http;

use League\Uri\Exceptions\SyntaxError;
use League\Uri\Http;
use Psr\Http\Message\UriInterface;
use Voltaic\Http\Internal\LazyUri;
use Voltaic\Http\Internal\UriBuilder;
use Voltaic\Internal\HttpException;
use Voltaic\Tests\Support\TestCase;

final class UriTest extends TestCase
{
    private static function build(UriBuilder $builder, string $start, string $host): UriInterface
    {
        $client = new ScriptedClient(["$start HTTP/1.1\r\nHost: $host\r\n\r\n"]);
        return $builder->build($client->connect()->readRequest());
    }

    private static function answers(UriInterface $uri): array
    {
        $parts = ['Scheme', 'Authority', 'UserInfo', 'Host', 'Port', 'Path', 'Query', 'Fragment'];
        return [(string) $uri, json_encode($uri), ...array_map(fn (string $part) => $uri->{"get$part"}(), $parts)];
    }

    private static function assertAsLeague(UriBuilder $builder, string $scheme, string $host, string $target): bool
    {
        $uri = self::build($builder, "GET $target", $host);
        $parts = explode('?', explode('#', $target)[0], 2);
        preg_match('/^(.*?)(?::(\d+))?$/', $host, $authority);
        $expected = Http::fromComponents(
            ['scheme' => $scheme, 'host' => $authority[1], 'port' => (int) ($authority[2] ?? 8000)]
            + ['path' => $parts[0], 'query' => $parts[1] ?? null],
        );
        self::assertSame(self::answers($expected), self::answers($uri), "$host $target");
        return $uri instanceof LazyUri;
    }

    public function testGeneratedTargetsAnswerAsLeaguesDo(): void
    {
        $generator = new RequestGenerator(1);
        $lazy = 0;
        foreach (['http', 'https'] as $scheme) {
            $builder = new UriBuilder($scheme, 8000);
            for ($i = 0; $i < 300; $i++) {
                $lazy += (int) self::assertAsLeague($builder, $scheme, $generator->host(), $generator->target());
            }
        }
        self::assertEqualsWithDelta(475, $lazy, 100, 'Most targets are plain, but not all');
    }

    public function testEveryByteAnswersAsInLeagues(): void
    {
        $builder = new UriBuilder('http', 8000);
        foreach (range(0, 255) as $code) {
            foreach ([sprintf('%%%02x', $code), ...($code > 32 && $code !== 127 ? [chr($code)] : [])] as $byte) {
                self::assertAsLeague($builder, 'http', 'a', "/a{$byte}b?c{$byte}d");
            }
        }
    }

    public function testChangedCopiesAreLeagues(): void
    {
        $uri = self::build(new UriBuilder('http', 80), 'GET /a%20b?c=d', 'example.com');
        $league = Http::new('http://example.com/a%20b?c=d');
        $changes = ['Scheme' => 'https', 'UserInfo' => 'u', 'Host' => 'B', 'Port' => 81, 'Path' => '/é', 'Query' => ''];
        foreach ($changes + ['Fragment' => 'f g'] as $part => $value) {
            self::assertSame(self::answers($league->{"with$part"}($value)), self::answers($uri->{"with$part"}($value)));
        }
        self::assertSame(self::answers($league), self::answers(unserialize(serialize($uri))));
        self::assertThrows(SyntaxError::class, 'port', fn () => $uri->withPort(-1));
    }

    public function testOtherFormsOfTarget(): void
    {
        $builder = new UriBuilder('http', 8000);
        self::assertSame('http://a:8000', (string) self::build($builder, 'OPTIONS *', 'a'));
        self::assertSame('//b:443', (string) self::build($builder, 'CONNECT b:443', 'a'));
        self::assertSame('http://a/b?c', (string) self::build($builder, 'GET http://A/b?c', 'a'));
        self::assertSame('https://a:81/', (string) self::build($builder, 'GET https://a:81/', 'a:81'));
        $targets = ['GET http://b/', 'GET http://a:81/', 'GET http://a', 'GET ftp://a/', 'GET *a', 'CONNECT b'];
        foreach ([...$targets, 'CONNECT u@b:1', 'CONNECT b:99999'] as $start) {
            self::assertThrows(HttpException::class, 'Bad Request', fn () => self::build($builder, $start, 'a'));
        }
    }

    public function testRememberedHostsAreBounded(): void
    {
        $builder = new UriBuilder('http', 80);
        for ($i = 0; $i < 1100; $i++) {
            self::assertSame("h$i", self::build($builder, 'GET /', "h$i")->getHost());
        }
        $origins = (new \ReflectionProperty(UriBuilder::class, 'origins'))->getValue();
        self::assertLessThanOrEqual(1024, count($origins));
    }
}
