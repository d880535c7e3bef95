<?php

// Xdebug adds a property to each exception as it is thrown. Every one of ours must still arrive as itself.
// options: -d zend_extension=xdebug -d xdebug.mode=develop

$thrown = 0;
foreach ((new ReflectionExtension('voltaic'))->getClasses() as $class) {
    if (!$class->implementsInterface(Throwable::class) || $class->isAbstract() || $class->isInterface()) {
        continue;
    }
    try {
        $exception = $class->isInstantiable() && !$class->getConstructor()->getNumberOfRequiredParameters()
            ? $class->newInstance()
            : unserialize(sprintf('O:%d:"%s":0:{}', strlen($class->name), $class->name));
    } catch (Throwable) {
        continue; // Only the extension can make one.
    }
    try {
        throw $exception;
    } catch (Throwable $caught) {
        echo $caught === $exception ? '' : "$class->name: {$caught->getMessage()}\n";
        $thrown++;
    }
}
echo $thrown > 10 ? "all arrived\n" : "only $thrown were tried\n";
