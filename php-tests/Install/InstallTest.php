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

    /** The block of commands in the manual that contains the given text. */
    private static function manual(string $text): string
    {
        preg_match_all('/^```sh\n(.*?)^```/ms', file_get_contents(__DIR__ . '/../../docs/install.md'), $blocks);
        $matching = array_filter($blocks[1], fn (string $block) => str_contains($block, $text));
        self::assertCount(1, $matching, $text);
        return reset($matching);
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
        self::assertMatchesRegularExpression('/ -O3 (?!.* -O).*loop\/reactor\.c/', $log);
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
        $commands = str_replace('URL-OF-THIS-REPOSITORY', '"file://$WORK/origin"', self::manual('composer require'));
        self::shell('
            test -z "$(git -C origin tag)"
            cd app
            ' . $commands . '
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

    /** @depends testArchiveInstallsWithoutAutotools */
    public function testPsalmInfersResults(string $build): void
    {
        $types = preg_replace(
            ["/assertType\('(.*?)', (.*)\);/", '/^use function PHPStan.*/m'],
            ['$_ = $2; /** @psalm-check-type-exact $_ = $1 */;', ''],
            file_get_contents(__DIR__ . '/app/types.php'),
        );
        self::$work->write('psalm/types.php', $types);
        self::$work->write('psalm/wrong.php', '<?php echo strlen(Amp\async(fn () => new DateTime())->await());');
        self::$work->write('psalm/psalm.xml', '<psalm xmlns="https://getpsalm.org/schema/config" errorLevel="1"
            findUnusedCode="false"><projectFiles><directory name="."/>
            <ignoreFiles><directory name="vendor"/></ignoreFiles></projectFiles></psalm>');
        $analyse = 'vendor/bin/psalm --no-cache --no-progress --threads=1 --output-format=emacs';
        $assertReports = function (string $command) use ($build): void {
            $report = self::start("cd psalm && $command wrong.php", $build)->wait()->stdout;
            self::assertStringContainsString('expects string, but DateTime provided', $report);
        };

        self::shell('
            cd psalm && echo \'{"config": {"lock": true}}\' >composer.json
            composer require vimeo/psalm:^6
        ');
        $assertReports("php -d voltaic.enabled=0 $analyse");
        self::shell('
            cd psalm
            composer config repositories.voltaic path ../origin
            composer require voltaic/voltaic:@dev
            ' . self::manual('psalm-plugin') . "
            $analyse types.php
            " . 'TMPDIR=$WORK "$ROOT/php-tests/vendor/bin/phpstan" analyse --level=8 --no-progress \
                --autoload-file=vendor/autoload.php ../origin/php/Psalm
        ', $build);
        $assertReports($analyse);
    }

    /** @depends testArchiveInstallsWithoutAutotools */
    public function testPublishedReleases(string $build): void
    {
        $script = self::$work->write('release.php', <<<'PHP'
            <?php
            error_reporting(E_ALL & ~E_DEPRECATED);
            require 'vendor/autoload.php';
            $task = function (): string {
                function_exists('Amp\async') ? Amp\async(Amp\delay(...), 0)->await() : Amp\Promise\wait(Amp\delay(0));
                $whose = fn (string $class) => match (true) {
                    !class_exists($class) => 'none',
                    (new ReflectionClass($class))->isInternal() => 'ours',
                    default => 'theirs',
                };
                return $whose(Amp\Future::class) . ' ' . $whose(Revolt\EventLoop::class);
            };
            $inWorker = oxphp_async($task);
            echo $task(), ', ', oxphp_async_await($inWorker);
            PHP);
        $releases = [
            'amphp/amp:3.0.0 revolt/event-loop:1.0.4' => 'ours ours',
            'amphp/amp:3.0.0 revolt/event-loop:0.2.5' => 'theirs theirs',
            'amphp/amp:2.6.2' => 'none none',
            'amphp/amp:2.6.2 revolt/event-loop:1.0.9' => 'none ours',
        ];
        foreach ($releases as $packages => $expected) {
            $output = self::shell('
                cd "$(mktemp -dp .)" && echo \'{"config": {"lock": true}}\' >composer.json
                composer require -q ' . "$packages && ASYNC_WORKERS=1 php $script
            ", $build);
            self::assertSame("$expected, $expected", $output, $packages);
        }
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
