<?php

declare(strict_types=1);

namespace Voltaic\Tests\Docs;

/** The README and the pages of docs/. */
final class Manual
{
    public const ROOT = __DIR__ . '/../..';

    /** @return iterable<string, string> each page's text, by its path from the root */
    public static function pages(): iterable
    {
        foreach ([...glob(self::ROOT . '/README.md'), ...glob(self::ROOT . '/docs/*.md')] as $path) {
            yield substr($path, strlen(self::ROOT) + 1) => file_get_contents($path);
        }
    }

    /**
     * The PHP blocks of a page, by line. A block shows its output in a text block right after it, or else in comments
     * after its echo statements. Output that names a file under /app/ is a sample, with times and ids that vary.
     *
     * @return iterable<int, array{string, ?string}> the code, and its exact output if the page shows that
     */
    public static function snippets(string $page): iterable
    {
        $pattern = '/^ *```php\n(.*?)^ *```$(?:\s*^```text\n(.*?)^```$)?/ms';
        preg_match_all($pattern, $page, $blocks, PREG_SET_ORDER | PREG_OFFSET_CAPTURE | PREG_UNMATCHED_AS_NULL);
        foreach ($blocks as [[, $offset], [$code], [$output]]) {
            if ($output === null && preg_match_all('~^ *echo .*\\\\n"; // (.*)$~m', $code, $comments)) {
                $output = implode("\n", $comments[1]) . "\n";
            }
            $line = substr_count($page, "\n", 0, $offset) + 1;
            yield $line => [ltrim($code), str_contains($output ?? '', '/app/') ? null : $output];
        }
    }
}
