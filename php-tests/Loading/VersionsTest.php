<?php

declare(strict_types=1);

namespace Voltaic\Tests\Loading;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;

/** A program whose Amp or Revolt is not ours runs whole on its own. php-tests/Install tries the real releases. */
final class VersionsTest extends TestCase
{
    /** Prints a sum, and whose Future and EventLoop it ran on. The loop gives the JIT something to compile. */
    private const PROGRAM = <<<'PHP'
        $work = function (): int {
            $deferred = new Amp\DeferredFuture();
            Revolt\EventLoop::defer(fn () => $deferred->complete(1));
            return Amp\Future\await([Amp\async(fn () => Amp\delay(0) ?? $deferred->getFuture()->await())])[0];
        };
        for ($sum = $i = 0; $i < 20; $i++) {
            $sum += $work();
        }
        $whose = fn (string $class) => (new ReflectionClass($class))->isInternal() ? 'ours' : 'theirs';
        echo $sum, ' ', $whose(Amp\Future::class), ' ', $whose(Revolt\EventLoop::class);
        PHP;
    private const NATIVE = '20 ours ours';
    private const OWN_AMP = '20 theirs ours';
    private const OWN_BOTH = '20 theirs theirs';

    /** @dataProvider \Voltaic\Tests\Support\Php::opcacheModes */
    public function testNewerReleasesRunWhole(array $opcache): void
    {
        $vendor = (new Vendor())->withNewerAmp();
        $code = self::PROGRAM . 'echo Amp\async(fn () => 1)->isPending();';
        self::assertSame(self::OWN_AMP . '1', $vendor->program($code)->ini($opcache)->output());

        $vendor = (new Vendor())->withNewerRevolt();
        $program = $vendor->program(self::PROGRAM . 'echo Revolt\EventLoop::isIdle();');
        self::assertSame(self::OWN_BOTH . '1', $program->ini($opcache)->output());
        self::assertSame(self::OWN_BOTH . '1', $program->ini(['opcache.jit' => 'function'])->output());
    }

    public function testLogAndPhpinfoGiveBothVersions(): void
    {
        $vendor = (new Vendor())->withNewerAmp();
        $info = $vendor->program('(new ReflectionExtension("voltaic"))->info();')->output();
        $reason = 'implements amphp/amp 3.1.3, but ' . $vendor->path(Vendor::AMP)
            . ' is version 3.99.0, which has a new or changed Amp\Future::isPending';
        self::assertStringContainsString('amphp/amp => standing aside: Voltaic', $info);
        self::assertStringContainsString($reason, $info);
        self::assertStringContainsString('revolt/event-loop => native, as 1.0.9', $info);
        self::assertStringContainsString($reason, file_get_contents($vendor->path('log')));
    }

    /**
     * @dataProvider changes
     * @group slow
     */
    public function testWhatCountsAsAnAddition(string $file, string $from, string $to, string $expected): void
    {
        $vendor = (new Vendor())->version(Vendor::AMP, 'v3.1.99')->version(Vendor::REVOLT, 'dev-main');
        $package = str_starts_with($file, 'EventLoop') ? Vendor::REVOLT : Vendor::AMP;
        $vendor->edit("$package/src/$file", $from, $to);
        self::assertSame($expected, $vendor->program(self::PROGRAM)->output());
        self::assertSame($expected !== self::NATIVE, is_file($vendor->path('log')));
    }

    public static function changes(): array
    {
        $end = '~^}\s*\z~m';
        return [
            'a private method' => ['Future.php', $end, 'private function helper() {} }', self::NATIVE],
            'an internal helper' => ['Internal/functions.php', '~\z~', 'function helper() {}', self::NATIVE],
            'a syntax error' => ['Interval.php', $end, '', self::NATIVE],
            'a constant' => ['Future.php', $end, 'const LIMIT = 1; }', self::OWN_AMP],
            'a property' => ['DeferredFuture.php', $end, 'public int \$uses = 0; }', self::OWN_AMP],
            'a function' => ['Future/functions.php', '~\z~', 'function awaitSome() {}', self::OWN_AMP],
            'a class' => ['Interval.php', '~class Interval~', 'class Ticker', self::OWN_AMP],
            'a parameter' => ['functions.php', '~function now\(\K~', 'bool \$wall = false', self::OWN_AMP],
            'a wider type' => ['functions.php', '~function delay\(float\K~', '|\DateInterval', self::OWN_AMP],
            'a default' => ['Interval.php', '~float \$interval\K,~', ' = 1.0,', self::OWN_AMP],
            'an interface' => ['Interval.php', '~class Interval\K~', ' implements Closable', self::OWN_AMP],
            'a class that is no longer final' => ['Future.php', '~final class~', 'class', self::OWN_AMP],
            'an enum case' => ['EventLoop/CallbackType.php', $end, 'case Idle; }', self::OWN_BOTH],
        ];
    }

    public function testOtherMajorVersionsRunOnTheirOwnCode(): void
    {
        $vendor = (new Vendor())->version(Vendor::AMP, 'v4.0.0');
        self::assertSame(self::OWN_AMP, $vendor->program(self::PROGRAM)->output());
        $vendor->version(Vendor::REVOLT, 'v0.2.5');
        self::assertSame(self::OWN_BOTH, $vendor->program(self::PROGRAM)->output());
    }

    public function testVersionsAreNotNeeded(): void
    {
        $vendor = (new Vendor())->withNewerRevolt();
        unlink($vendor->path('composer/installed.php'));
        self::assertSame(self::OWN_BOTH, $vendor->program(self::PROGRAM)->output());
    }

    public function testParentBoundBeforeTheAutoloaderIsTheOneThatIsCaught(): void
    {
        $code = 'class Late extends Amp\TimeoutException {}
            try { throw new Late(); } catch (Amp\TimeoutException) { echo "caught"; }';
        $vendor = (new Vendor())->version(Vendor::AMP, 'v4.0.0');
        foreach ([Php::OPCACHE['opcache off'], Php::OPCACHE['opcache on']] as $opcache) {
            self::assertSame('caught', $vendor->program($code)->ini($opcache)->output());
        }
    }

    /** @dataProvider earlierUses */
    public function testStopsAsItLoadsIfOursIsAlreadyInUse(string $use): void
    {
        $vendor = (new Vendor())->withNewerRevolt();
        $result = Php::code("$use; require '$vendor->autoloader'; echo 'loaded';")->withoutComposer()->run();
        self::assertSame(255, $result->exitCode);
        self::assertMatchesRegularExpression(
            '~Error: Cannot load a second copy.*Voltaic .* 1\.0\.9, but .* is version 1\.99\.0.*voltaic\.enabled=0~',
            $result->stdout,
        );
    }

    public static function earlierUses(): array
    {
        return [
            'a callback' => ['Revolt\EventLoop::defer(fn () => null)'],
            'an object' => ['$deferred = new Amp\DeferredFuture()'],
            'another copy' => ["require '" . dirname(Environment::AUTOLOADER) . "/amphp/amp/src/functions.php'"],
        ];
    }

    public function testAskingWhatExistsIsNoUse(): void
    {
        $vendor = (new Vendor())->withNewerRevolt();
        $ask = 'class_exists(Revolt\EventLoop::class) && class_exists(Amp\Future::class) || exit(1);';
        $result = Php::code("$ask require '$vendor->autoloader';" . self::PROGRAM)->withoutComposer()->run();
        self::assertSame(self::OWN_BOTH, $result->stdout);
    }

    /**
     * @dataProvider \Voltaic\Tests\Support\Php::opcacheModes
     * @group slow
     */
    public function testUpdateUnderARunningFpm(array $opcache): void
    {
        $vendor = new Vendor();
        $app = $vendor->directory->write('app.php', Php::source(self::PROGRAM));
        $request = "require '$vendor->autoloader'; require '$app';";
        $fpm = new Fpm($opcache + ['auto_prepend_file' => '', 'error_log' => $vendor->path('log')]);
        $twice = fn () => [$fpm->code($request), $fpm->code($request)];
        self::assertSame([self::NATIVE, self::NATIVE], $twice());
        $vendor->withNewerRevolt();
        self::assertSame([self::OWN_BOTH, self::OWN_BOTH], $twice());
        $isCached = $fpm->code("require '$vendor->autoloader'; echo ini_get('opcache.enable');");
        self::assertSame($opcache['opcache.enable'], $isCached);
        self::assertSame(self::NATIVE, $fpm->code(self::PROGRAM));
        $vendor->version(Vendor::REVOLT, 'v1.0.9');
        self::assertSame([self::NATIVE, self::NATIVE], $twice());
        $fpm->stop();
        self::assertCount(1, file($vendor->path('log')));
    }

    /**
     * @dataProvider preloadScripts
     * @group slow
     */
    public function testPreloading(string $script): void
    {
        $releases = [
            self::NATIVE => new Vendor(),
            self::OWN_AMP => (new Vendor())->withNewerAmp(),
            self::OWN_BOTH => (new Vendor())->withNewerRevolt(),
        ];
        foreach ($releases as $expected => $vendor) {
            $vendor->directory->write('app.php', Php::source('function app() {' . self::PROGRAM . '}'));
            $ini = Php::OPCACHE['opcache on'] + [
                'opcache.preload' => $vendor->directory->write('preload.php', Php::source($script)),
                'opcache.preload_user' => posix_getpwuid(posix_geteuid())['name'],
            ];
            self::assertSame($expected, $vendor->program('app();')->ini($ini)->output());
        }
    }

    public static function preloadScripts(): array
    {
        $compile = 'opcache_compile_file(__DIR__ . "/app.php");';
        return [
            'the application alone' => [$compile],
            'all that a run loads' => [
                "$compile require __DIR__ . '/vendor/autoload.php'; class_exists(Amp\DeferredFuture::class);
                class_exists(Amp\Future::class); class_exists(Revolt\EventLoop::class); Amp\delay(0);",
            ],
            'compiled files' => [
                $compile . '$loop = "revolt/event-loop/src/EventLoop";
                $amp = "amphp/amp/src";
                foreach ([$loop, "$loop/Driver", "$loop/Internal/AbstractDriver", "$amp/Future", "$amp/functions",
                    "$amp/ForbidCloning", "$amp/ForbidSerialization"] as $file) {
                    opcache_compile_file(__DIR__ . "/vendor/$file.php");
                }',
            ],
        ];
    }
}
