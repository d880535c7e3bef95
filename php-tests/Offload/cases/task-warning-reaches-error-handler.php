<?php

// An application that turns warnings into exceptions hears of a warning in a task, rather than
// getting a result that was computed from a missing value.
set_error_handler(static fn (int $no, string $text) => throw new ErrorException($text));
$total = static fn (array $row): int => $row['price'] * $row['quantity'];

$task = static fn ($row) => oxphp_async_await(oxphp_async($total, $row));
foreach (['direct' => $total, 'task' => $task] as $how => $run) {
    try {
        $result = 'total ' . $run(['price' => 5]);
    } catch (Throwable $e) {
        $result = str_contains($e->getMessage(), 'quantity') ? 'warning raised' : $e->getMessage();
    }
    echo "$how: $result\n";
}
