<?php

declare(strict_types=1);

namespace Voltaic\Tests\Offload;

use Voltaic\Tests\Support\Fpm;

/** Workers outlive requests, but a task belongs to one. */
final class RequestContextTest extends OffloadTestCase
{
    private const POOL = ['voltaic.async_workers' => '1'];
    private const FROZEN = ['opcache.enable' => '1', 'opcache.validate_timestamps' => '0'] + self::POOL;

    private static function page(Fpm $fpm, string $code, array $query = []): string
    {
        return rtrim($fpm->code('require ' . var_export(self::HELPERS, true) . "; $code", $query));
    }

    private function deploy(string $class, int $version): string
    {
        $path = $this->directory->write("$class.php", "<?php class $class { const VERSION = $version; }");
        touch($path, time() - 100 + $version);

        return $path;
    }

    public function testARequestAndItsTasksRunTheSameVersion(): void
    {
        $fpm = new Fpm(self::FROZEN);
        $compare = fn (string $class) => self::page($fpm, <<<'PHP'
            ['class' => $class, 'directory' => $directory] = $_GET;
            $read = fn () => (require_once "$directory/$class.php") ? $class::VERSION : null;
            echo $read(), ' ';
            show(fn () => run($read));
            PHP, ['class' => $class, 'directory' => $this->directory->path]);

        $path = $this->deploy('Both', 1);
        self::assertSame('1 1', $compare('Both'));
        $this->deploy('Both', 2);
        self::assertSame('1 1', $compare('Both'), 'opcache still has the old file');
        $fpm->code('opcache_invalidate($_GET["path"]);', ['path' => $path]);
        self::assertSame('2 2', $compare('Both'));
        $this->deploy('Both', 3);
        $fpm->code('opcache_reset();');
        self::assertSame('3 3', $compare('Both'));

        $fpm->code('require $_GET["path"];', ['path' => $this->deploy('CallerOnly', 1)]);
        $this->deploy('CallerOnly', 2);
        self::assertStringMatchesFormat(
            PHP_ZTS ? '1 1' : '1 %s cannot load the version of %s/CallerOnly.php that the caller runs%s',
            $compare('CallerOnly'),
        );
        $fpm->stop();
    }

    public function testEachRequestHasItsOwnConstantsAndVariables(): void
    {
        $fpm = new Fpm(self::POOL);
        $class = $this->directory->write('Site.php', '<?php class Site { const HOME = SITE . "/home"; }');
        $request = fn (array $query) => json_decode(self::page($fpm, <<<'PHP'
            define($_GET['clock'], hrtime(true));
            isset($_GET['site']) && define('SITE', $_GET['site']);
            $task = function () {
                require_once $_GET['class'];
                return [defined('SITE') ? Site::HOME : null, constant($_GET['clock']), getenv('QUERY_STRING')];
            };
            echo json_encode([run($task) === $task(), run(fn () => workerId())]);
            PHP, $query + ['class' => $class, 'clock' => 'STARTED_AT']));

        $answers = array_map($request, [['site' => 'a'], ['site' => 'a'], ['site' => 'b'], []]);

        self::assertSame([true, true, true, true], array_column($answers, 0));
        self::assertSame($answers[0][1], $answers[1][1], 'a constant that no code names costs no worker');
        $fpm->stop();
    }

    public function testAnotherScriptMayReuseAFunctionsName(): void
    {
        $fpm = new Fpm(self::POOL);
        $library = $this->directory->write('library.php', '<?php function greet() { return "library"; }');

        self::assertSame('page', self::page($fpm, 'function greet() { return "page"; } echo run(fn () => greet());'));
        self::assertSame('library', self::page($fpm, <<<'PHP'
            echo run(function () { require $_GET['library']; return greet(); });
            PHP, ['library' => $library]));
        $fpm->stop();
    }

    public function testAnotherScriptMayReuseAClassesName(): void
    {
        $fpm = new Fpm(self::POOL);

        foreach (['one', 'two', 'one'] as $name) {
            $code = "class Page { const NAME = '$name'; } echo run(fn () => constant('Page::NAME'));";
            self::assertSame($name, self::page($fpm, $code));
        }
        $fpm->stop();
    }

    public function testTheClientIsRefusedByName(): void
    {
        $fpm = new Fpm(self::POOL);

        self::assertStringMatchesFormat(<<<'TEXT'
            AsyncException: Async task failed: [Error] headers_list() cannot be called in an async task
            AsyncException: Async task failed: [Error] header() cannot be called in an async task
            AsyncException: Async task failed: [Error] setcookie() cannot be called in an async task
            AsyncException: Async task failed: [Error] An async task cannot read the caller's input: %s
            TEXT, self::page($fpm, <<<'PHP'
            show(fn () => run(fn () => headers_list()));
            show(fn () => run(fn () => header('Location: /')));
            show(fn () => run(fn () => setcookie('name', 'value')));
            show(fn () => run(fn () => file_get_contents('php://input')));
            PHP));
        $fpm->stop();
    }
}
