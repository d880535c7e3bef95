<?php

/* The child of a Comparison. Usage: trace.php OUTPUT MODE FIRST_SEED COUNT [OMITTED_STEP...] */

declare(strict_types=1);

namespace Voltaic\Tests\Differential;

[, $path, $mode, $first, $count] = $argv;
$omitted = array_map(intval(...), array_slice($argv, 5));
$output = fopen($path, 'w');
[$socket, $peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
fwrite($peer, 'never read');

for ($seed = (int) $first; $seed < $first + $count; $seed++) {
    $trace = World::trace(ProgramGenerator::generate($seed, $omitted), Mode::from($mode), $socket);
    fwrite($output, "$trace\0");
}
