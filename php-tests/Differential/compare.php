<?php

/*
 * Compares the extension with the originals on many random programs, and explains the first few that differ.
 * Usage: tools/run php-tests/Differential/compare.php [--first=1] [--count=100000] [--mode=plain|wrapped|select]
 *                  [--explain=3] [--ignore-lifetimes]
 */

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Voltaic\Tests\Support\Environment;

require __DIR__ . '/../vendor/autoload.php';

if (!Environment::isNative()) {
    fwrite(STDERR, "The extension is not loaded, so there is nothing to compare.\n");
    exit(2);
}

$options = getopt('', ['first:', 'count:', 'mode:', 'explain:', 'ignore-lifetimes'])
    + ['first' => 1, 'count' => 100_000, 'mode' => 'plain', 'explain' => 3];
$comparison = new Comparison(Mode::from($options['mode']), !isset($options['ignore-lifetimes']));
$end = $options['first'] + $options['count'];
$differing = [];

for ($first = (int) $options['first']; $first < $end; $first += $count) {
    $count = min(1000, $end - $first);
    $differences = $comparison->differences($first, $count);
    foreach ($differences as $seed => $diff) {
        echo count($differing) < $options['explain'] ? $comparison->explain($seed, $diff) . "\n" : '';
        $differing[] = $seed;
    }
    if ($differences && str_contains(end($differences), 'Failure of ')) {
        $count = array_key_last($differences) - $first + 1; // The rest of the batch has not run.
    }
}

$seeds = implode(' ', array_slice($differing, 0, 40));
printf("%d of %d programs differ. %s\n", count($differing), $options['count'], $seeds);
exit($differing ? 1 : 0);
