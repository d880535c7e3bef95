<?php

/* The child of a Comparison. Usage: trace.php OUTPUT MODE CHAOS FIRST_SEED COUNT [OMITTED_STEP...] */

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

[, $path, $mode, $chaos, $first, $count] = $argv;
$mode = Mode::from($mode);
$chaos = ChaosKind::tryFrom($chaos);
$omitted = array_map(intval(...), array_slice($argv, 6));
$output = fopen($path, 'w');
[$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
fwrite($peer, 'never read');

for ($seed = (int) $first; $seed < $first + $count; $seed++) {
    $program = ProgramGenerator::generate($seed, $omitted, $chaos);
    if (!$chaos) {
        fwrite($output, World::trace($program, $mode, $socket) . "\0");
        continue;
    }
    // A process for each, so that what one leaves behind meets the shutdown and not the next program.
    file_put_contents("$path-$seed.php", "<?php $program");
    gc_collect_cycles(); // Each starts with no roots, whatever the batch.
    if (($child = pcntl_fork()) === 0) {
        World::survive("$path-$seed.php", $mode, $socket, new Chaos($seed, $chaos, $mode));
        exit;
    }
    pcntl_waitpid($child, $status);
    fwrite($output, ($status === 0 ? Comparison::SURVIVED : "ended with wait status $status\n") . "\0");
}
