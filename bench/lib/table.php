<?php

declare(strict_types=1);

namespace Voltaic\Bench;

/**
 * Lays one suite's results out as a Markdown table.
 *
 * @param array<string, mixed> $result What Suite::run() returned.
 */
function table(array $result): string
{
    $lines = [[$result['name'], ...$result['contestants'], 'ratio', 'goal', '']];
    foreach ($result['rows'] as $row) {
        $figure = static fn (string $label): string => isset($row['figures'][$label])
            ? number_format($row['figures'][$label], $row['figures'][$label] < 1000 ? 1 : 0) . " $row[unit]"
            : '';
        $lines[] = [
            $row['name'] . (isset($row['against']) ? " against $row[against]" : ''),
            ...array_map($figure, $result['contestants']),
            isset($row['ratio']) ? sprintf('%.2fx', $row['ratio']) : '',
            isset($row['limit']) ? "<= $row[limit]" : (isset($row['goal']) ? "$row[goal]x" : ''),
            $row['met'] === false ? 'MISSED' : '',
        ];
    }

    $formats = [];
    foreach (array_keys($lines[0]) as $column) {
        $width = max(1, ...array_map(strlen(...), array_column($lines, $column)));
        $formats[] = $column === 0 ? "%-{$width}s" : "%{$width}s";
    }
    $format = '| ' . implode(' | ', $formats) . " |\n";
    $text = array_map(static fn (array $cells): string => vsprintf($format, $cells), $lines);
    array_splice($text, 1, 0, preg_replace('/[^|\n]/', '-', $text[0]));

    return implode('', $text) . implode('', array_map(static fn (string $remark) => "$remark\n", $result['remarks']));
}
