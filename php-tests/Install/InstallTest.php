<?php

declare(strict_types=1);

namespace Voltaic\Tests\Install;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TemporaryDirectory;

/** Follows docs/install.md in a folder outside the checkout. The tests build on each other. */
final class InstallTest extends TestCase
{
    private const NATIVE = 'Voltaic\NativeDriver';
    private const ORIGINAL = 'Revolt\EventLoop\Driver\StreamSelectDriver';

    private static ?TemporaryDirectory $work;

    public static function setUpBeforeClass(): void
    {
        self::assertFalse(extension_loaded('voltaic'), 'These tests need a PHP without the extension');
        self::$work = new TemporaryDirectory();
        self::shell('
            mkdir origin
            git -C "$ROOT" ls-files -z --cached --others --exclude-standard |
                tar -C "$ROOT" --null --ignore-failed-read -T - -cf - | tar -C origin -xf -
            cd origin
            git init -q && git add . && git -c user.name=test -c user.email=test@localhost commit -qm Release
            git tag "v$(sed -n \'s/^#define VOLTAIC_VERSION "\(.*\)"/\1/p\' ext/version.h)"
        ');
    }

    public static function tearDownAfterClass(): void
    {
        self::$work = null;
    }

    /** @param string|null $build The build whose installed extension PHP should load. */
    private static function start(string $script, ?string $build = null): Process
    {
        $work = self::$work->path;
        $variables = ['ROOT' => dirname(__DIR__, 2), 'WORK' => $work, 'COMPOSER_ALLOW_SUPERUSER' => '1'];
        $variables['MAKEFLAGS'] = '-j' . (getenv('VOLTAIC_JOBS') ?: 2);
        $variables['COMPOSER_NO_INTERACTION'] = '1';
        if ($build !== null) {
            self::$work->write("$build/voltaic.ini", "extension=$work/$build" . PHP_EXTENSION_DIR . "/voltaic.so\n");
            $variables['PHP_INI_SCAN_DIR'] = getenv('PHP_INI_SCAN_DIR') . ":$work/$build";
        }
        return new Process(['bash', '-euo', 'pipefail', '-c', "cd \"\$WORK\"\n$script"], $variables, timeout: 900);
    }

    private static function shell(string $script, ?string $build = null): string
    {
        $result = self::start($script, $build)->wait();
        self::assertSame(0, $result->exitCode, "$script\n$result");
        return $result->stdout;
    }

    private static function assertServes(string $driver, string $app, ?string $build, string $autoloader = ''): void
    {
        $server = self::start("exec php $app/server.php " . ($autoloader ? escapeshellarg($autoloader) : ''), $build);
        $server->waitUntil(fn () => str_ends_with($server->stdout(), "\n"));
        self::assertMatchesRegularExpression('/^127\.0\.0\.1:\d+$/', $address = trim($server->stdout()));
        self::assertSame($driver, file_get_contents("http://$address/"));
    }

    public function testDistcheck(): void
    {
        self::shell('
            git clone -q "file://$WORK/origin" release && cd release
            autoreconf -i && ./configure
            make distcheck DISTCHECK_CONFIGURE_FLAGS=CFLAGS=-O0
            make dist-pie
        ');
    }

    /** @depends testDistcheck */
    public function testArchiveInstallsWithoutAutotools(): string
    {
        self::shell('
            mkdir archive no-autotools && tar -C archive --strip-components=1 -xf release/voltaic-*.tar.gz
            for tool in autoconf autoheader autom4te libtoolize {aclocal,automake}{,-1.16,-1.17,-1.18}; do
                ln -s /bin/false "no-autotools/$tool"
            done
            export PATH=$WORK/no-autotools:$PATH
            cd archive
            ./configure && make && make install DESTDIR="$WORK/from-archive"
        ');
        return 'from-archive';
    }

    /** @depends testDistcheck */
    public function testPiePackageInstallsWithPhpize(): string
    {
        self::shell('mkdir pie && tar -C pie --strip-components=1 -xf release/ext-voltaic-*.tar.gz');
        $manifest = json_decode(self::shell('cat pie/composer.json'), true);
        self::assertSame(['voltaic/ext-voltaic', 'php-ext'], [$manifest['name'], $manifest['type']]);
        $log = self::shell('
            cd pie/' . $manifest['php-ext']['build-path'] . '
            phpize && ./configure && make && make install INSTALL_ROOT="$WORK/from-phpize"
        ');
        self::assertMatchesRegularExpression('/-flto=auto .*-fvisibility=hidden .*loop\/reactor\.c/', $log);
        return 'from-phpize';
    }

    /** @depends testArchiveInstallsWithoutAutotools */
    public function testAsyncNamesOfTheEngineAreLeftAlone(string $build): void
    {
        $output = self::shell('
            cc -shared -fPIC -D_GNU_SOURCE $(php-config --includes) -o async.so origin/php-tests/Install/async_names.c
            php -n -d extension=./async.so -d extension="$(find ' . $build . ' -name voltaic.so)" -r \'
                foreach (["Pool", "AsyncException", "PoolException"] as $name) {
                    echo (new ReflectionClass("Async\\\\$name"))->getExtensionName(), " ";
                }\' 2>&1
        ');
        self::assertSame('async_names async_names voltaic ', $output);
    }

    public function testApplicationRunsOnTheOriginals(): void
    {
        self::shell('cp -r origin/php-tests/Install/app app && composer update -d app');
        self::assertServes(self::ORIGINAL, 'app', null);
    }

    /**
     * @depends testPiePackageInstallsWithPhpize
     * @depends testApplicationRunsOnTheOriginals
     */
    public function testPackageInstallsFromTheArchive(string $build): void
    {
        self::assertServes(self::NATIVE, 'app', $build);
        self::shell('
            cp -r app second-app && tar -xf release/voltaic-*.tar.gz && cd second-app
            composer config repositories.voltaic path ../voltaic-*
            composer require voltaic/voltaic:@dev
            test ! -e vendor/amphp/amp
        ', $build);
        self::assertServes(self::NATIVE, 'second-app', $build);
    }

    /**
     * @depends testArchiveInstallsWithoutAutotools
     * @depends testApplicationRunsOnTheOriginals
     */
    public function testPackageInstallsFromGit(string $build): string
    {
        self::shell('
            cd app
            composer config repositories.voltaic vcs "file://$WORK/origin"
            composer require voltaic/voltaic
            test ! -e vendor/amphp/amp -a ! -e vendor/revolt/event-loop
            composer validate -d vendor/voltaic/voltaic --no-check-all
            composer dump-autoload --optimize --strict-psr
        ', $build);
        self::assertServes(self::NATIVE, 'app', $build);
        return $build;
    }

    /** @depends testPackageInstallsFromGit */
    public function testHttpServerAnswers(string $build): void
    {
        $autoloader = getenv('VOLTAIC_HTTP_AUTOLOAD')
            ?: self::markTestSkipped('Set VOLTAIC_HTTP_AUTOLOAD to an autoloader that has amphp/http-server');
        self::assertServes(self::NATIVE, 'app', $build, $autoloader);
    }

    /** @depends testPackageInstallsFromGit */
    public function testPhpstanInfersResults(string $build): void
    {
        $analyse = 'cd app && TMPDIR=$WORK vendor/bin/phpstan analyse --level=8 --no-progress --error-format=raw';
        self::shell("$analyse types.php", $build);
        self::$work->write('app/wrong.php', '<?php strlen(Amp\async(fn () => new DateTime())->await());');
        $report = self::start("$analyse wrong.php", $build)->wait()->stdout;
        self::assertStringContainsString('expects string, DateTime given', $report);
    }

    /** @depends testPackageInstallsFromGit */
    public function testAutoloaderExplainsAMissingExtension(): void
    {
        $result = self::start('php -d display_errors=1 app/server.php')->wait();
        self::assertMatchesRegularExpression('/extension is not loaded.*add extension=voltaic/', $result->stdout);
    }

    /** @depends testPackageInstallsFromGit */
    public function testRemovingThePackageRestoresTheOriginals(): void
    {
        self::shell('composer remove -d app voltaic/voltaic');
        self::assertServes(self::ORIGINAL, 'app', null);
    }
}
