<?php

declare(strict_types=1);

namespace Voltaic\Bench;

use RuntimeException;

/** A PHP set up for timing. Its settings travel in PHP_INI_SCAN_DIR, so workers and servers get them too. */
final class Interpreter
{
    private const SETTINGS = [
        'opcache.enable_cli=1',
        'opcache.file_update_protection=0',
        'opcache.jit=tracing',
        'opcache.jit_buffer_size=64M',
        'zend.assertions=-1',
        'memory_limit=-1',
        'display_errors=stderr',
        'log_errors=0',
        'xdebug.mode=off',
    ];

    private readonly string $directory;

    /** @param list<string> $settings */
    private function __construct(private readonly string $command, array $settings)
    {
        $this->directory = sys_get_temp_dir() . '/voltaic-bench-' . bin2hex(random_bytes(8));
        mkdir($this->directory, 0700);
        $this->configure($settings);
        if (!$this->holds('extension_loaded("Zend OPcache")')) {
            $this->configure(['zend_extension=opcache', ...$settings]);
        }
    }

    public function __destruct()
    {
        unlink("$this->directory/bench.ini");
        rmdir($this->directory);
    }

    public static function withExtension(?string $file): self
    {
        $settings = ['voltaic.enabled=1'];
        if ($file !== null) {
            extension_loaded('voltaic') && throw new RuntimeException("Cannot time $file: this PHP has its own copy");
            $settings[] = sprintf('extension="%s"', realpath($file) ?: $file);
        }
        $php = new self(escapeshellarg(PHP_BINARY), $settings);
        $php->holds('extension_loaded("voltaic")')
            or throw new RuntimeException('The extension is not loaded: use make bench, or tools/run bench/run.php');

        return $php->withJit();
    }

    public static function withoutExtension(?string $command = null): self
    {
        return (new self($command ?? escapeshellarg(PHP_BINARY), ['voltaic.enabled=0']))->withJit();
    }

    /**
     * @param list<string> $arguments
     * @return array{int, list<string>} The exit status and the lines of standard output.
     */
    public function run(array $arguments): array
    {
        $variables = [
            // An empty entry stands for PHP's own directory of settings.
            'PHP_INI_SCAN_DIR=' . getenv('PHP_INI_SCAN_DIR') . ":$this->directory",
            'AUTOLOAD=' . (getenv('AUTOLOAD') ?: dirname(__DIR__, 2) . '/php-tests/vendor/autoload.php'),
            "BENCH_PHP=$this->command",
        ];
        $quote = static fn (array $words): string => implode(' ', array_map(escapeshellarg(...), $words));
        exec("env {$quote($variables)} $this->command {$quote($arguments)}", $lines, $status);

        return [$status, $lines];
    }

    /** @param list<string> $settings */
    private function configure(array $settings): void
    {
        file_put_contents("$this->directory/bench.ini", implode("\n", [...$settings, ...self::SETTINGS, '']));
    }

    private function holds(string $condition): bool
    {
        return $this->run(['-r', "exit($condition ? 0 : 1);"])[0] === 0;
    }

    private function withJit(): self
    {
        return $this->holds('function_exists("opcache_get_status") && (opcache_get_status()["jit"]["on"] ?? false)')
            ? $this
            : throw new RuntimeException("Cannot run $this->command with the JIT on");
    }
}
