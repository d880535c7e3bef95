<?php

declare(strict_types=1);

namespace Voltaic\Tests\Docs;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Runs the manual's snippets and the examples as a reader would: with no autoloader but one that they require. */
final class ScriptsTest extends TestCase
{
    /** Offload\ExampleTest, Pdo\ExampleTest and Shared\WorkersTest run these. */
    private const TESTED_ELSEWHERE = ['http-server.php', 'orders-service.php', 'producer-consumer.php'];

    /** @dataProvider snippets */
    public function testSnippet(string $code, ?string $expected): void
    {
        self::assertStringStartsWith('<?php', $code, 'A snippet must be a complete script');
        $autoloader = Environment::AUTOLOADER;
        if (str_contains($code, 'Amp\Http\\')) {
            $autoloader = getenv('VOLTAIC_HTTP_AUTOLOAD')
                ?: self::markTestSkipped('Set VOLTAIC_HTTP_AUTOLOAD to an autoloader that has amphp/http-server');
        }
        $project = new TemporaryDirectory();
        $project->write('vendor/autoload.php', sprintf(
            '<?php $loader = require %s; $loader->addPsr4("Voltaic\\\\Http\\\\", %s); return $loader;',
            var_export($autoloader, true),
            var_export(Manual::ROOT . '/php/Http', true),
        ));

        $output = self::outputOf($project->write('snippet.php', $code));

        if ($expected !== null) {
            self::assertSame($expected, $output);
        }
    }

    public static function snippets(): iterable
    {
        foreach (Manual::pages() as $name => $page) {
            foreach (Manual::snippets($page) as $line => $snippet) {
                yield "$name:$line" => $snippet;
            }
        }
    }

    /** @dataProvider examples */
    public function testExample(string $path): void
    {
        self::assertNotSame('', self::outputOf($path));
    }

    public static function examples(): iterable
    {
        foreach (glob(Manual::ROOT . '/examples/*.php') as $path) {
            if (!in_array(basename($path), self::TESTED_ELSEWHERE, true)) {
                yield basename($path) => [$path];
            }
        }
    }

    public function testSnippetsAreFoundWithTheOutputThatTheyShow(): void
    {
        $page = "```php\nA\n```\n\n```text\na\n```\n"
            . "```php\necho 1, \"\\n\"; // 1\n```\n"
            . "```php\nB\n```\n\n```text\n3 ms at /app/b.php\n```\n"
            . "```php\nC\n```\n\nProse.\n\n```text\nunrelated\n```\n"
            . "```php\n{\n    echo \"d\\n\"; // d\n}\n```\n";

        self::assertSame(
            [
                1 => ["A\n", "a\n"],
                8 => ["echo 1, \"\\n\"; // 1\n", "1\n"],
                11 => ["B\n", null],
                18 => ["C\n", null],
                27 => ["{\n    echo \"d\\n\"; // d\n}\n", "d\n"],
            ],
            iterator_to_array(Manual::snippets($page)),
        );
    }

    /** Fails on any of PHP's diagnostics. What a script logs on purpose is dropped. */
    private static function outputOf(string $path): string
    {
        $output = Php::file($path)->withoutComposer()->env(['ASYNC_WORKERS' => '2'])
            ->ini(['error_log' => '/dev/null'])->output();
        self::assertDoesNotMatchRegularExpression('/^(Fatal error|Warning|Notice|Deprecated): /m', $output);
        return $output;
    }
}
