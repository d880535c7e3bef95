<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\Assert;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\TemporaryDirectory;

/** A copy of the suite's vendor/, whose Amp and Revolt can be made into other releases. */
final class Vendor
{
    public const AMP = 'amphp/amp';
    public const REVOLT = 'revolt/event-loop';

    public readonly TemporaryDirectory $directory;
    public readonly string $autoloader;

    public function __construct()
    {
        $this->directory = new TemporaryDirectory();
        $this->autoloader = "{$this->directory->path}/vendor/autoload.php";
        $source = dirname(realpath(Environment::AUTOLOADER));
        $files = ["$source/autoload.php", ...glob("$source/composer/*.php")];
        foreach ([self::AMP, self::REVOLT] as $package) {
            array_push($files, ...glob("$source/$package/src/*.php"), ...glob("$source/$package/src/*/*.php"));
            array_push($files, ...glob("$source/$package/src/*/*/*.php"));
        }
        foreach ($files as $file) {
            $this->write(substr($file, strlen("$source/")), file_get_contents($file));
        }
        // The other packages are left out, and so are the files that they load eagerly.
        $this->edit('composer/autoload_static.php', "~^ +'\w{32}' => (?!.*/amphp/amp/).*\n~m", '');
    }

    /** Runs the code on this copy, with one worker, logging to path('log'). */
    public function program(string $code): Php
    {
        return Php::code("require '$this->autoloader'; $code")->withoutComposer()
            ->ini(['error_log' => $this->path('log')])->env(['ASYNC_WORKERS' => '1']);
    }

    /** Amp 3.99.0, with Future::isPending(). */
    public function withNewerAmp(): self
    {
        return $this->version(self::AMP, 'v3.99.0')
            ->addMember('amphp/amp/src/Future.php', 'public function isPending() { return !$this->isComplete(); }');
    }

    /** Revolt 1.99.0, with EventLoop::isIdle(). */
    public function withNewerRevolt(): self
    {
        return $this->version(self::REVOLT, 'v1.99.0')
            ->addMember('revolt/event-loop/src/EventLoop.php', 'public static function isIdle() { return true; }');
    }

    public function version(string $package, string $version): self
    {
        $pattern = "~'$package' => array\(\s*'pretty_version' => '\K[^']*~";
        return $this->edit('composer/installed.php', $pattern, $version);
    }

    private function addMember(string $file, string $code): self
    {
        return $this->edit($file, '~^}\s*\z~m', addcslashes($code, '\\$') . "\n}\n");
    }

    public function edit(string $file, string $pattern, string $replacement): self
    {
        $code = preg_replace($pattern, $replacement, file_get_contents($this->path($file)), count: $count);
        Assert::assertGreaterThan(0, $count, "$file has no $pattern");
        return $this->write($file, $code);
    }

    public function write(string $file, string $code): self
    {
        $this->directory->write("vendor/$file", $code);
        return $this;
    }

    public function path(string $file): string
    {
        return "{$this->directory->path}/vendor/$file";
    }
}
