<?php

declare(strict_types=1);

namespace Voltaic\Psalm;

use Psalm\Plugin\PluginEntryPointInterface;
use Psalm\Plugin\RegistrationInterface;

/** Gives Psalm the stubs. Without them it reads built-in classes by reflection, which has no generics. */
final class Plugin implements PluginEntryPointInterface
{
    public function __invoke(RegistrationInterface $registration, ?\SimpleXMLElement $config = null): void
    {
        $stubs = new \RecursiveDirectoryIterator(dirname(__DIR__, 2) . '/stubs', \FilesystemIterator::SKIP_DOTS);
        foreach (new \RecursiveIteratorIterator($stubs) as $path => $_) {
            $registration->addStubFile($path);
        }
    }
}
