<?php

/*
 * Compares the extension with the originals on many random programs, and explains the first few that differ.
 * Usage: tools/run php-tests/Differential/compare.php [--first=1] [--count=100000] [--mode=plain|wrapped|select]
 *                  [--explain=3] [--ignore-lifetimes] [--chaos=jit|throwing]
 * --chaos looks for crashes instead (see Chaos). Give it a memory checker in VOLTAIC_TEST_WRAPPER, as .ci/run does.
 * Many times faster: USE_ZEND_ALLOC=0 MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0.
 */

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

use Voltaic\Tests\Support\Environment;

require __DIR__ . '/../vendor/autoload.php';

if (!Environment::isNative()) {
    fwrite(STDERR, "The extension is not loaded, so there is nothing to compare.\n");
    exit(2);
}

$options = getopt('', ['first:', 'count:', 'mode:', 'explain:', 'ignore-lifetimes', 'chaos:'])
    + ['first' => 1, 'count' => 100_000, 'mode' => 'plain', 'explain' => 3];
$mode = Mode::from($options['mode']);
$chaos = isset($options['chaos']) ? ChaosKind::from($options['chaos']) : null;
$comparison = new Comparison($mode, !isset($options['ignore-lifetimes']), $chaos);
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
