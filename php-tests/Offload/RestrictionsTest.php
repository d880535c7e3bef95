<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Environment;
use Voltaic\Tests\Support\Fpm;
use Voltaic\Tests\Support\Php;

/** A task can do no more than its caller. */
final class RestrictionsTest extends OffloadTestCase
{
    private const ONE_WORKER = ['voltaic.async_workers' => '1', 'auto_prepend_file' => ''];

    public function testDisabledFunctionsAddUp(): void
    {
        $pool = 'php_admin_value[disable_functions] = passthru';
        // Since PHP 8.3, cached code calls the wrong function once another has been disabled.
        $ini = self::ONE_WORKER + ['disable_functions' => 'shell_exec'] + Php::OPCACHE['opcache off'];
        $fpm = new Fpm($ini, pools: ['test' => $pool]);
        $page = $this->page('page.php', 'array_filter(["shell_exec", "passthru", "link", "popen"], "function_exists")');

        self::assertBothGive('{"2":"link","3":"popen"}', $fpm->file($page));
        // It stays disabled in this process, though the setting no longer says so.
        $idle = $this->directory->write('idle.php', '');
        $fpm->file($idle, parameters: ['PHP_ADMIN_VALUE' => 'disable_functions=link']);
        $again = ['PHP_ADMIN_VALUE' => 'disable_functions=passthru'];
        self::assertBothGive('{"3":"popen"}', $fpm->file($page, parameters: $again));
        $fpm->stop();
    }

    public function testDisabledClassesAddUp(): void
    {
        PHP_VERSION_ID < 80500 || self::markTestSkipped('PHP 8.5 has no disable_classes');
        $pool = 'php_admin_value[disable_classes] = SplTempFileObject';
        $fpm = new Fpm(self::ONE_WORKER + ['disable_classes' => 'GlobIterator'], pools: ['test' => $pool]);
        $page = $this->page('page.php', 'array_map(fn ($class) => method_exists($class, "rewind"),
            ["GlobIterator", "SplTempFileObject", "SplFileObject"])');

        self::assertBothGive('[false,false,true]', $fpm->file($page));
        $fpm->stop();
    }

    public function testAdminValuesStayLocked(): void
    {
        $pool = "php_admin_value[memory_limit] = 32M\nphp_value[precision] = 7\nphp_admin_flag[allow_url_fopen] = off";
        $fpm = new Fpm(self::ONE_WORKER, pools: ['test' => $pool]);
        // Opcache would replace ini_get() of a locked setting with the first request's value.
        $page = $this->page('page.php', '[ini_set("memory_limit", "-1"), ini_get_all(details: false)["memory_limit"],
            ini_set("precision", "7"), ini_get("allow_url_fopen")]');

        self::assertBothGive('[false,"32M","7","0"]', $fpm->file($page));
        $stricter = ['PHP_ADMIN_VALUE' => "memory_limit=24M\nprecision=7"];
        self::assertBothGive('[false,"24M",false,"0"]', $fpm->file($page, parameters: $stricter));
        $fpm->stop();
    }

    public function testASectionOfPhpIniLocksOnlyItsOwnSite(): void
    {
        $root = $this->directory->path;
        $this->directory->write('ini/sites.ini', "[PATH=$root/strict]\nprecision=5\nallow_url_fopen=0\n");
        $environment = ['PHP_INI_SCAN_DIR' => getenv('PHP_INI_SCAN_DIR') . ":$root/ini"];
        $fpm = new Fpm(self::ONE_WORKER, environment: $environment);
        $read = '[ini_set("precision", "9"), ini_get_all(details: false)["allow_url_fopen"], ini_restore("precision")]';

        self::assertBothGive('["14","1",null]', $fpm->file($this->page('open/page.php', $read)));
        self::assertBothGive('[false,"0",null]', $fpm->file($this->page('strict/page.php', $read)));
        self::assertBothGive('["14","1",null]', $fpm->file("$root/open/page.php"));
        $fpm->stop();
    }

    public function testEachSiteReadsOnlyItsOwnFiles(): void
    {
        $root = $this->directory->path;
        foreach (['a', 'b', 'c'] as $site) {
            $this->directory->write("$site/secret", $site);
            // A callback of the worker's loop is outside any task.
            $this->page("$site/page.php", "(function () {
                \$suspension = Revolt\\EventLoop::getSuspension();
                \$read = fn (\$site) => @file_get_contents('$root/' . \$site . '/secret');
                Revolt\\EventLoop::defer(fn () => \$suspension->resume(implode(array_map(\$read, ['a', 'b', 'c']))));
                return \$suspension->suspend();
            })()");
        }
        $this->directory->write('c/.user.ini', "open_basedir=$root/c");
        $fpm = new Fpm(self::ONE_WORKER, pools: ['admin' => '', 'user' => '']);

        foreach (['a', 'b', 'a'] as $site) {
            $parameters = ['PHP_ADMIN_VALUE' => "open_basedir=$root/$site"];
            self::assertBothGive("\"$site\"", $fpm->file("$root/$site/page.php", parameters: $parameters));
        }
        foreach (['c' => 'c', 'a' => 'abc'] as $site => $readable) {
            $answer = $fpm->file("$root/$site/page.php", pool: 'user', parameters: ['DOCUMENT_ROOT' => $root]);
            self::assertBothGive("\"$readable\"", $answer);
        }
        $fpm->file("$root/a/page.php", parameters: ['PHP_ADMIN_VALUE' => 'open_basedir=/']);
        $fpm->stop();
    }

    public function testWorkersAreKeptForTheSameSiteOnly(): void
    {
        $fpm = new Fpm(self::ONE_WORKER);
        $page = $this->directory->write('page.php', '<?php
            function visits() { static $count = 0; return ++$count; }
            echo oxphp_async_await(oxphp_async(fn () => visits()));');
        $visit = fn (string $allowed) => $fpm->file($page, parameters: ['PHP_ADMIN_VALUE' => "open_basedir=$allowed"]);

        $site = $this->directory->path;
        self::assertSame(['1', '2', '1', '2'], [$visit($site), $visit($site), $visit('/'), $visit('/')]);
        $fpm->stop();
    }

    public function testNarrowingOpenBasedirWaitsForEarlierTasks(): void
    {
        $php = $this->script(<<<'PHP'
            $read = fn () => @file_get_contents('/etc/passwd') !== false;
            $earlier = oxphp_async(fn () => waitFor('go') ?? 'earlier');
            show(fn () => run($read));
            ini_set('open_basedir', getenv('FLAGS'));
            show(fn () => run($read));
            raise('go');
            show(fn () => oxphp_async_await($earlier));
            show(fn () => run($read));
            PHP)->withoutComposer();

        self::assertPrints(<<<'TEXT'
            true
            AsyncException: Cannot dispatch an async task: open_basedir has changed, and earlier tasks are still %s
            "earlier"
            false
            TEXT, $php);
    }

    public function testWorkersFollowTheUserAndTheGroups(): void
    {
        Environment::isInstrumented() && self::markTestSkipped('After seteuid(), no checker is preloaded into workers');
        $php = $this->asRoot(<<<'PHP'
            $ids = fn () => [posix_getuid(), posix_geteuid(), posix_getgid(), posix_getegid(), posix_getgroups()];
            run($ids);
            $changes = [
                fn () => posix_initgroups('nobody', 65534),
                fn () => posix_setgid(65534),
                fn () => posix_seteuid(65534),
                fn () => posix_seteuid(0),
                fn () => posix_setuid(65534),
            ];
            foreach ($changes as $change) {
                show(fn () => $change() && run($ids) === $ids());
            }
            PHP);

        self::assertPrints("true\ntrue\ntrue\ntrue\ntrue", $php);
    }

    public function testNoWorkerStaysPrivileged(): void
    {
        self::needProcesses();
        $php = $this->asRoot(<<<'PHP'
            $processes = run(fn () => [getmypid(), posix_getppid()]);
            $earlier = oxphp_async(fn () => raise('up') ?? oxphp_sleep(60));
            waitFor('up');
            posix_setuid(65534);
            show(fn () => run(fn () => posix_geteuid()));
            try { oxphp_async_await($earlier, 0.001); } catch (OxPHP\Async\TimeoutException) {}
            show(fn () => run(fn () => posix_geteuid()));
            // One that has ended has no command line, whether or not it has been waited for.
            show(fn () => array_filter($processes, fn ($process) => @file_get_contents("/proc/$process/cmdline")));
            PHP);

        self::assertPrints(<<<'TEXT'
            AsyncException: Cannot dispatch an async task: the user, a group or the root directory has changed, %s
            65534
            []
            TEXT, $php);
    }

    public function testATaskThatDropsPrivilegesCannotDispatchToOtherWorkers(): void
    {
        self::needProcesses();
        $php = $this->asRoot('show(fn () => run(fn () => posix_setuid(65534) ? run(fn () => posix_geteuid()) : 0));');

        self::assertPrints("AsyncException: %s a task has changed its worker's user%s", $php);
    }

    public function testNoTaskRunsOutsideAChroot(): void
    {
        function_exists('chroot') || self::markTestSkipped('This PHP has no chroot()');
        $php = $this->asRoot(<<<'PHP'
            run(fn () => 1);
            chroot(getenv('FLAGS'));
            show(fn () => run(fn () => file_exists('/etc/passwd')));
            PHP);

        // Valgrind gives the child that launches the supervisor a copy of the memory, so its error comes later.
        $refusal = 'Cannot start the async pool with %s: No such file or directory';
        self::assertPrints('AsyncException: ' . (Environment::isInstrumented() ? '%sstart%s' : $refusal), $php);
    }

    /** Writes a page that prints what an expression gives, directly and in a task. */
    private function page(string $name, string $expression): string
    {
        return $this->directory->write($name, "<?php \$task = fn () => $expression;
            echo json_encode(\$task()), ' ', json_encode(oxphp_async_await(oxphp_async(\$task)));");
    }

    private static function assertBothGive(string $expected, string $answer): void
    {
        self::assertSame("$expected $expected", $answer);
    }

    /** The workers that start after the change load PHP and the extension as nobody. */
    private function asRoot(string $code): Php
    {
        posix_geteuid() === 0 || self::markTestSkipped('Only root can change its user');
        preg_match_all('~/\S+/voltaic\.so$~m', file_get_contents('/proc/self/maps'), $mapped);
        foreach (PHP_ZTS ? [] : [PHP_BINARY, $mapped[0][0]] as $path) {
            for (; $path !== '/'; $path = dirname($path)) {
                fileperms($path) & 1 || self::markTestSkipped('PHP or the extension is in a private directory');
            }
        }
        return $this->script($code, workers: 1)->withoutComposer();
    }
}
