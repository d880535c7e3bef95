<?php

// Where other coroutines would meet half-finished state, a call blocks as it does without a scope.

use function Amp\async;
use function Voltaic\yielding;

require __DIR__ . '/../helpers.php';

function note_sleep(): int
{
    $GLOBALS['yielded'] = lets_others_run(fn () => usleep(1000));
    return 0;
}

function check(string $label, Closure $place): void
{
    $GLOBALS['yielded'] = 'not reached';
    yielding(fn () => async($place))->await();
    show($label, $GLOBALS['yielded']);
}

final class Magic implements IteratorAggregate
{
    public function __get(string $name): int
    {
        return note_sleep();
    }

    public function __call(string $name, array $arguments): int
    {
        return note_sleep();
    }

    public function __serialize(): array
    {
        return [note_sleep()];
    }

    public function getIterator(): Generator
    {
        yield note_sleep();
    }
}

spl_autoload_register(fn () => note_sleep());
check('autoloader', fn () => class_exists('Missing'));
check('include', function (): void {
    file_put_contents($file = tempnam(sys_get_temp_dir(), 'yield'), '<?php note_sleep();');
    require $file;
    unlink($file);
});
check('sort', function (): void {
    $list = [1, 2];
    usort($list, fn () => note_sleep());
});
check('output buffer', fn () => [ob_start(), note_sleep(), ob_end_clean()]);
check('output handler', fn () => [ob_start(fn () => (string) note_sleep()), ob_end_clean()]);
check('serialize', fn () => serialize(new Magic()));
check('__get', fn () => (new Magic())->missing);
set_error_handler(fn () => note_sleep());
check('error handler', fn () => [][0]);
check('error handler of a guarded call', fn () => fopen('file:///no/such/file', 'r'));
restore_error_handler();

check('after its output buffer', fn () => [ob_start(), ob_end_clean(), note_sleep()]);
ob_start();
check("under {main}'s output buffer", note_sleep(...));
ob_end_flush();
check('array_map', fn () => array_map(fn () => note_sleep(), [1]));
check('__call', fn () => (new Magic())->missing());
check('generator', fn () => iterator_to_array(new Magic()));
check('reflection', fn () => (new ReflectionFunction('note_sleep'))->invoke());
check('a pool', fn () => (new Async\Pool(fn () => 1))->with(fn () => note_sleep()));

yielding(fn () => async(fn () => !new class () {
    public function __destruct()
    {
        note_sleep();
    }
}))->await();
show('a destructor yields where PHP can switch there', $yielded === PHP_VERSION_ID >= 80400);
