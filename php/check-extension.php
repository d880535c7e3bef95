<?php

// Runs with Composer's autoloader. This package has no Amp or Revolt of its own, so it needs the extension's.

declare(strict_types=1);

(static function (string $wanted): void {
    $loaded = phpversion('voltaic');
    $problem = match (true) {
        $loaded === false => sprintf(
            'the extension is not loaded. Install it (see %s) and add extension=voltaic to %s',
            dirname(__DIR__) . '/docs/install.md',
            php_ini_loaded_file() ?: 'php.ini',
        ),
        $loaded !== $wanted => "version $loaded is loaded. Install version $wanted and restart PHP, "
            . "or run `composer require voltaic/voltaic:$loaded`",
        !class_exists(Voltaic\NativeDriver::class, false) => 'it is disabled. Set voltaic.enabled=1, '
            . 'and load it in php.ini rather than in one php-fpm pool',
        default => null,
    };
    if ($problem !== null) {
        throw new Error(
            "voltaic/voltaic needs the voltaic extension $wanted in this PHP (" . PHP_SAPI . "), but $problem. "
            . 'To go back to Amp and Revolt, run `composer remove voltaic/voltaic`.',
        );
    }
})('0.2.0');
