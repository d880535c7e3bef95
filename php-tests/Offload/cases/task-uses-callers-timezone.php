<?php

// A task formats and parses dates in the zone that the application chose at start-up, as the same
// closure does when it is called directly.
date_default_timezone_set('Asia/Tokyo');

$work = static fn (): string => date('Y-m-d H:i', 1_700_000_000) . ' ' . strtotime('2024-01-01 00:00');
echo 'direct: ', $work(), "\n";
echo 'task:   ', oxphp_async_await(oxphp_async($work)), "\n";
