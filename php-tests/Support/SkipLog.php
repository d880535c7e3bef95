<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use PHPUnit\Runner\AfterIncompleteTestHook;
use PHPUnit\Runner\AfterSkippedTestHook;

/** Appends "REASON<tab>CLASS" to the file in VOLTAIC_TEST_SKIP_LOG for each skipped test. tools/test sums it up. */
final class SkipLog implements AfterIncompleteTestHook, AfterSkippedTestHook
{
    public function executeAfterSkippedTest(string $test, string $message, float $time): void
    {
        $class = strtok(str_replace('Voltaic\\Tests\\', '', $test), ':');
        $reason = preg_replace('/\s+/', ' ', $message) ?: 'No reason given';
        file_put_contents(getenv('VOLTAIC_TEST_SKIP_LOG'), "$reason\t$class\n", FILE_APPEND);
    }

    public function executeAfterIncompleteTest(string $test, string $message, float $time): void
    {
        $this->executeAfterSkippedTest($test, $message, $time);
    }
}
