<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use PHPUnit\Framework\Assert;

/**
 * A PHP program to run in a child process:
 *
 *     Php::code('echo Amp\async(fn () => 1)->await();')->ini(['memory_limit' => '8M'])->output()
 *
 * By default it runs on whatever the suite runs on, with Composer's autoloader loaded, and prints errors to stdout.
 */
final class Php
{
    /** Settings for each way of compiling; see opcacheModes(). */
    public const OPCACHE = [
        'opcache off' => ['opcache.enable' => '0'],
        'opcache on' => self::OPCACHE_ON + ['opcache.jit' => 'disable'],
        'JIT' => self::OPCACHE_ON + [
            'opcache.jit' => 'tracing',
            'opcache.jit_buffer_size' => '16M',
            'opcache.jit_hot_func' => '1',
            'opcache.jit_hot_loop' => '1',
        ],
    ];
    private const OPCACHE_ON = [
        'opcache.enable' => '1',
        'opcache.enable_cli' => '1',
        'opcache.file_update_protection' => '0',
    ];

    private array $ini;
    private array $env = [];
    private array $arguments = [];
    private float $timeout = 30;
    private string $stdin = '';

    private function __construct(private readonly ?string $file, private readonly ?string $code)
    {
        $this->ini = self::defaultIni();
    }

    public static function file(string $path, string ...$arguments): self
    {
        return (new self($path, null))->arguments(...$arguments);
    }

    /** The opening tag is optional. */
    public static function code(string $code): self
    {
        return new self(null, self::source($code));
    }

    public static function source(string $code): string
    {
        return str_starts_with($code, '<?php') ? $code : "<?php $code";
    }

    /** A data provider. */
    public static function opcacheModes(): array
    {
        return array_map(fn (array $ini) => [$ini], self::OPCACHE);
    }

    public static function defaultIni(): array
    {
        return [
            'voltaic.enabled' => Environment::isNative() ? '1' : '0',
            'auto_prepend_file' => realpath(Environment::AUTOLOADER),
            'display_errors' => '1',
            'error_reporting' => '-1',
            'html_errors' => '0',
            'log_errors' => '0',
        ];
    }

    /** Turns settings into command-line options, loading opcache if they need it and this PHP does not. */
    public static function options(array $ini): array
    {
        $options = [];
        if (extension_loaded('xdebug')) {
            ($ini['opcache.jit'] ?? 'disable') === 'disable' || Assert::markTestSkipped('Xdebug turns the JIT off');
            $ini = array_diff_assoc($ini, ['zend_extension' => 'xdebug']);
        }
        if (($ini['opcache.enable'] ?? false) && !extension_loaded('Zend OPcache')) {
            Environment::hasSharedExtension('opcache') || Assert::markTestSkipped('This PHP has no opcache');
            $options = ['-d', 'zend_extension=opcache'];
        }
        foreach ($ini as $name => $value) {
            array_push($options, '-d', "$name=$value");
        }
        return $options;
    }

    public function arguments(string ...$arguments): self
    {
        $this->arguments = $arguments;
        return $this;
    }

    /** @param array<string, string|int> $settings */
    public function ini(array $settings): self
    {
        $this->ini = $settings + $this->ini;
        return $this;
    }

    /** @param array<string, string|null> $variables null removes a variable */
    public function env(array $variables): self
    {
        $this->env = $variables + $this->env;
        return $this;
    }

    public function stdin(string $input): self
    {
        $this->stdin = $input;
        return $this;
    }

    public function timeout(float $seconds): self
    {
        $this->timeout = $seconds;
        return $this;
    }

    public function onOriginals(): self
    {
        return $this->ini(['voltaic.enabled' => '0']);
    }

    public function withoutComposer(): self
    {
        return $this->ini(['auto_prepend_file' => '']);
    }

    public function start(): Process
    {
        $directory = new TemporaryDirectory();
        $script = $this->file ?? $directory->write('script.php', $this->code);
        // Memory checkers are there for the extension, so the originals run at full speed.
        $wrapper = $this->ini['voltaic.enabled'] === '0' ? [] : Environment::wrapper();
        $command = [...$wrapper, PHP_BINARY, ...self::options($this->ini), $script, ...$this->arguments];
        return new Process($command, $this->env, $this->timeout, $directory, $this->stdin);
    }

    /** Fails on a crash, a timeout or a memory checker's report, but accepts any exit code. */
    public function run(): Result
    {
        return $this->start()->wait();
    }

    /** The stdout of a run that must exit with 0 and print nothing to stderr. */
    public function output(): string
    {
        $result = $this->run();
        if ($result->exitCode !== 0 || $result->stderr !== '') {
            Assert::fail("The child failed: $result");
        }
        return $result->stdout;
    }
}
