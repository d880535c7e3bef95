<?php

/* Calls every method of unconstructed and of twice constructed objects. Errors are fine; a crash is not. */

declare(strict_types=1);

$attempt = function (Closure $action): mixed {
    try {
        return $action();
    } catch (Throwable) {
        return null;
    }
};
$arguments = fn (?ReflectionMethod $method) => array_map(
    fn (ReflectionParameter $parameter) => match ((string) $parameter->getType()) {
        'Closure', '?Closure' => fn () => null,
        'Throwable' => new Exception(),
        'string' => 'a',
        'array' => [],
        'float' => 600,
        default => SIGUSR1,
    },
    array_slice($method?->getParameters() ?? [], 0, $method?->getNumberOfRequiredParameters()),
);

foreach (preg_grep('/^(Amp\\\\|Revolt\\\\|Voltaic\\\\NativeDriver)/', get_declared_classes()) as $name) {
    $class = new ReflectionClass($name);
    echo $name, "\n";
    $objects = [
        $attempt($class->newInstanceWithoutConstructor(...)),
        $attempt(fn () => new $name(...$arguments($class->getConstructor()))),
        $attempt(fn () => unserialize(sprintf('O:%d:"%s":0:{}', strlen($name), $name))),
    ];
    foreach (array_filter($objects) as $object) {
        foreach ($class->getMethods() as $method) {
            if (!$method->isStatic() && $method->name !== 'run') {
                $attempt(fn () => $method->invoke($object, ...$arguments($method)));
            }
        }
        $attempt(fn () => [print_r($object, true), (array) $object, clone $object]);
    }
    gc_collect_cycles();
}
unset($objects, $object);
Revolt\EventLoop::setErrorHandler(fn () => null);
echo Amp\async(fn () => 'usable')->await();
