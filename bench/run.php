<?php

/*
 * Times the extension and its peers in turn, all with opcache and the tracing JIT, and prints the ratios.
 *
 *     make bench [BENCH_ARGS='...']      or      tools/run bench/run.php ...
 *
 *     SUITE, SUITE/NAME      run only these; NAME may hold * and ?
 *     --rounds=N             take turns N times and keep each side's best figure
 *     --peer=LABEL=COMMAND   one more peer, such as --peer='ev=php -d extension=ev'; it runs what the baseline runs
 *     --json=FILE            write the results, which bench/chart.php can draw
 *     --extension=FILE       the voltaic.so to load, unless this PHP has it already
 *
 * A suite is a script, bench/suites/SUITE.php. It gets the chosen NAMEs as arguments, Composer's autoloader in the
 * variable AUTOLOAD, and its own PHP command line in BENCH_PHP. It checks its results, exits non-zero if one is
 * wrong, and prints lines of two kinds (timeWorkloads() in lib/workloads.php does all that for timed loops):
 *
 *     NAME VALUE [UNIT]      the unit is ns by default; less is better, unless the unit ends in /s
 *     # TEXT                 a remark, such as why something was skipped
 *
 * An optional SUITE.json beside it holds any of the following. Of a set of patterns, the first match counts.
 *
 *     "goals": {"queue": 6, "*": 5}     how many times better than the baseline each figure should be
 *     "limits": {"heap_kib": 4}         the most that a figure should be, in its own unit
 *     "relative": [{"name": "add", "against": "count", "goal": 0.5}]
 *                                       a goal against another of the extension's own figures
 *     "arguments": ["200000"]           passed ahead of the NAMEs
 *     "chart": false                    keeps the suite's goals out of the chart
 *     "peers": {"amphp/parallel": {"script": "../peers/offload.php", "arguments": []}}
 *                                       who else runs, without the extension; the first is the baseline. The default
 *                                       is {"originals": {}}, which runs the suite's own script; {} is nobody.
 *     "variants": {"with driver": {"arguments": ["--driver"], "goals": {"hello": 5}}}
 *                                       further runs on the extension, each with a column and goals of its own
 *     "equivalents": {"swoole": {"script": "../peers/swoole.php"}}
 *                                       what a --peer with that label runs instead, having an API of its own
 *
 * A missed goal is marked in the table. Only a suite that fails makes the exit status non-zero.
 */

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

require __DIR__ . '/lib/Interpreter.php';
require __DIR__ . '/lib/Options.php';
require __DIR__ . '/lib/Suite.php';
require __DIR__ . '/lib/table.php';

try {
    $options = Options::parse(array_slice($argv, 1));
    $suites = Suite::select($options->filters);
    $voltaic = Interpreter::withExtension($options->extension);
    $plain = Interpreter::withoutExtension();
    $peers = array_map(Interpreter::withoutExtension(...), $options->peers);
} catch (RuntimeException $exception) {
    fwrite(STDERR, $exception->getMessage() . "\n");
    exit(2);
}

preg_match('/^model name\s*: (.*)/m', (string) @file_get_contents('/proc/cpuinfo'), $cpu);
$machine = sprintf(
    'PHP %s %s with the tracing JIT, %s %s, %s',
    PHP_VERSION,
    PHP_ZTS ? 'ZTS' : 'NTS',
    PHP_OS,
    php_uname('r'),
    $cpu[1] ?? php_uname('m'),
);
echo "$machine\n";

$results = [];
foreach ($suites as $suite) {
    $results[] = $result = $suite->run($voltaic, $plain, $peers, $options->rounds);
    echo "\n", table($result);
}

$goals = array_filter(array_column(array_merge(...array_column($results, 'rows')), 'met'), is_bool(...));
printf("\n%d of %d goals met\n", count(array_filter($goals)), count($goals));

if ($options->json !== null) {
    $report = ['date' => gmdate('Y-m-d'), 'machine' => $machine, 'suites' => $results];
    file_put_contents($options->json, json_encode($report, JSON_PRETTY_PRINT | JSON_THROW_ON_ERROR) . "\n") or exit(1);
}
exit(array_filter(array_column($results, 'failed')) ? 1 : 0);
