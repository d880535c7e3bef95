<?php

/* Prints what reflection shows of the public API of Revolt and Amp, whichever implements it. */

declare(strict_types=1);

$signature = function (ReflectionFunctionAbstract $function): string {
    $parameters = array_map(
        fn (ReflectionParameter $parameter) => $parameter->getType()
            . ($parameter->isPassedByReference() ? ' &' : ' ') . ($parameter->isVariadic() ? '...' : '')
            . '$' . $parameter->name
            . ($parameter->isDefaultValueAvailable() ? ' = ' . json_encode($parameter->getDefaultValue()) : ''),
        $function->getParameters(),
    );
    return $function->name . '(' . implode(', ', $parameters) . '): ' . $function->getReturnType();
};
$modifiers = fn (int $flags) => implode(' ', Reflection::getModifierNames($flags));

$lines = [];
foreach (['amphp/amp' => 'Amp', 'revolt/event-loop' => 'Revolt'] as $package => $namespace) {
    $root = __DIR__ . "/../../vendor/$package/src";
    foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator($root)) as $path => $file) {
        $name = $namespace . strtr(substr($path, strlen($root), -4), '/', '\\');
        if ($file->getFilename() === 'functions.php') {
            preg_match_all('/^function (\w+)/m', file_get_contents($path), $found);
            foreach ($found[1] as $function) {
                $lines[] = $signature(new ReflectionFunction(substr($name, 0, -strlen('functions')) . $function));
            }
        } elseif ($file->isFile() && !preg_match('/\\\\(Internal|Driver)\\\\/', $name)) {
            $class = new ReflectionClass($name);
            $interfaces = $class->getInterfaceNames();
            sort($interfaces);
            $lines[] = "$name: " . json_encode([
                'modifiers' => $modifiers($class->getModifiers()),
                'kind' => [$class->isInterface(), $class->isTrait(), $class->isEnum(), $class->isInstantiable()],
                'parent' => get_parent_class($name),
                'interfaces' => $interfaces,
                'constants' => array_map(fn ($value) => $value->name ?? $value, $class->getConstants()),
                'properties' => array_column($class->getProperties(ReflectionProperty::IS_PUBLIC), 'name'),
            ]);
            // Destructors are left out: C releases an object through a handler, not a method.
            foreach ($class->getMethods() as $method) {
                if ($method->class === $name && !$method->isDestructor() && !$method->isPrivate()) {
                    $lines[] = "$name: {$modifiers($method->getModifiers())} {$signature($method)}";
                }
            }
        }
    }
}
sort($lines);
echo implode("\n", $lines), "\n";
