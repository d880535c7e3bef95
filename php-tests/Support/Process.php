<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

use PHPUnit\Framework\Assert;

/** A running child. It and its own children are killed when the timeout passes. */
final class Process
{
    private const MEMORY_REPORT = '/^==\d+==(?!WARNING: ASan)|Sanitizer:|: runtime error: |memory leaks? detected'
        . '|Freeing 0x|zend_mm_heap corrupted|Assertion .* failed/m';

    /** One thread's list of leaks, on a debug build. */
    private const LEAK_LIST = '/^\[.*]  Script: (?s:.*?)^=== Total \d+ memory leaks? detected ===\n/m';

    /** @var resource|null */
    private $handle;
    private readonly bool $threadsShareOpcache;
    private readonly int $owner;
    private array $status = ['running' => true];

    /**
     * @param list<string> $command
     * @param array<string, string|null> $env changes to this process's environment; null removes a variable
     */
    public function __construct(
        array $command,
        array $env = [],
        private readonly float $timeout = 30,
        private readonly TemporaryDirectory $directory = new TemporaryDirectory(),
        string $stdin = '',
    ) {
        $this->owner = getmypid();
        $this->threadsShareOpcache = PHP_ZTS && preg_grep('/opcache\.enable_cli="?1|php-fpm/', $command);
        // Children hit memory_limit and fatal errors. Without its own allocator, PHP needs the tracking one for both.
        $env += getenv('USE_ZEND_ALLOC') === '0' ? ['USE_TRACKED_ALLOC' => '1'] : [];
        $this->handle = proc_open(
            ['timeout', '--signal=KILL', (string) Environment::seconds($timeout), ...$command],
            [
                ['file', $directory->write('stdin', $stdin), 'r'],
                ['file', "$directory->path/stdout", 'a'],
                ['file', "$directory->path/stderr", 'a'],
            ],
            $pipes,
            env_vars: array_filter($env + getenv(), is_string(...)),
        );
    }

    /** What the child has printed so far. */
    public function stdout(): string
    {
        return file_get_contents("{$this->directory->path}/stdout");
    }

    /** Without the leak that opcache has when two threads link one class at once: it drops the loser's tables. */
    public function stderr(): string
    {
        return preg_replace_callback(
            self::LEAK_LIST,
            fn (array $list) => $this->threadsShareOpcache && str_contains($list[0], '/zend_inheritance.c(')
                ? ''
                : $list[0],
            file_get_contents("{$this->directory->path}/stderr"),
        );
    }

    /** Polls until the condition holds; fails if the child ends first. */
    public function waitUntil(\Closure $condition): void
    {
        while (!$condition($this)) {
            if (!$this->status()['running'] && !$condition($this)) {
                Assert::fail("The child ended early:\n" . $this->stdout() . $this->stderr());
            }
            usleep(1000);
        }
    }

    public function terminate(): void
    {
        proc_terminate($this->handle);
    }

    /** Fails on a timeout, on a memory checker's report, and on death by any signal but the expected one. */
    public function wait(?int $expectedSignal = null): Result
    {
        while (($status = $this->status())['running']) {
            usleep(1000);
        }
        $this->handle = null;
        $signal = $status['signaled'] ? $status['termsig'] : null;
        $result = new Result($this->stdout(), $this->stderr(), $signal ? 128 + $signal : $status['exitcode']);
        if ($signal !== null && $signal !== $expectedSignal) {
            $cause = $signal === SIGKILL ? "was killed (its timeout is $this->timeout s)" : "died of signal $signal";
            Assert::fail("The child $cause: $result");
        }
        if ($signal === null && preg_match(self::MEMORY_REPORT, $result->stderr)) {
            Assert::fail("A memory checker reported on the child: $result");
        }
        return $result;
    }

    public function __destruct()
    {
        if ($this->handle && $this->owner === getmypid()) {
            if ($this->status()['running']) {
                posix_kill($this->status['pid'], SIGKILL); // It may not have made its process group yet.
                posix_kill(-$this->status['pid'], SIGKILL);
            }
            proc_close($this->handle);
        }
    }

    /** Before 8.3, PHP tells only once how a child has ended. */
    private function status(): array
    {
        return $this->status['running'] ? $this->status = proc_get_status($this->handle) : $this->status;
    }
}
