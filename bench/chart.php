<?php

// Draws the ratios that have goals as a bar chart. Usage: php bench/chart.php RESULTS.json CHART.svg

declare(strict_types=1);

const LABEL_WIDTH = 250;
const BAR_WIDTH = 480;
const ROW_HEIGHT = 24;

if ($argc !== 3 || !is_file($argv[1])) {
    fwrite(STDERR, "Usage: php bench/chart.php RESULTS.json CHART.svg (make bench writes the results)\n");
    exit(2);
}
$results = json_decode(file_get_contents($argv[1]), true, flags: JSON_THROW_ON_ERROR);

$groups = [];
foreach ($results['suites'] as $suite) {
    foreach ($suite['chart'] ? $suite['rows'] : [] as $row) {
        if (isset($row['ratio'], $row['goal']) && !isset($row['against'])) {
            $groups["$suite[name], against {$suite['contestants'][1]}"][] = $row;
        }
    }
}
$groups or throw new RuntimeException("$argv[1] holds no ratio with a goal");

$text = static fn (float $x, int $y, string $words, string $style = ''): string
    => sprintf('<text x="%.1f" y="%d" %s>%s</text>', $x, $y + 13, $style, htmlspecialchars($words));
$bar = static fn (float $x, int $y, float $width, string $colour): string
    => sprintf('<rect x="%.1f" y="%d" width="%.1f" height="17" fill="%s"/>', $x, $y, $width, $colour);

$y = 12;
$shapes = [$text(12, $y, 'Times faster with Voltaic (the dark part of each bar is the baseline)', 'font-size="16"')];
foreach ($groups as $title => $rows) {
    $shapes[] = $text(12, $y += ROW_HEIGHT + 8, $title, 'font-weight="bold"');
    $scale = BAR_WIDTH / max(1, ...array_column($rows, 'ratio'));
    foreach ($rows as ['name' => $name, 'ratio' => $ratio]) {
        $shapes[] = $text(12, $y += ROW_HEIGHT, $name);
        $shapes[] = $text(LABEL_WIDTH - 8, $y, sprintf('%.1f×', $ratio), 'text-anchor="end" font-weight="bold"');
        $shapes[] = $bar(LABEL_WIDTH, $y, $ratio * $scale, '#6cb0f5');
        $shapes[] = $bar(LABEL_WIDTH, $y, min(1, $ratio) * $scale, '#1f4e80');
    }
}
$shapes[] = $text(12, $y += ROW_HEIGHT + 8, $results['machine'], 'font-size="11" fill="#59636e"');

[$width, $height, $body] = [LABEL_WIDTH + BAR_WIDTH + 20, $y + ROW_HEIGHT + 4, implode("\n", $shapes)];
file_put_contents($argv[2], <<<SVG
    <svg xmlns="http://www.w3.org/2000/svg" width="$width" height="$height" font-family="sans-serif" font-size="13">
    <rect width="100%" height="100%" fill="#fff"/>
    $body
    </svg>

    SVG) or exit(1);
