<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

/**
 * What the suite runs on. Two variables adapt it to slow tools:
 * VOLTAIC_TEST_WRAPPER, a command put before every child PHP (such as "valgrind -q"), and
 * VOLTAIC_TEST_TIME_SCALE, a factor for every timeout.
 */
final class Environment
{
    public const AUTOLOADER = __DIR__ . '/../vendor/autoload.php';

    public static function isNative(): bool
    {
        return filter_var(ini_get('voltaic.enabled'), FILTER_VALIDATE_BOOL);
    }

    /** @return list<string> */
    public static function wrapper(): array
    {
        return preg_split('/\s+/', (string) getenv('VOLTAIC_TEST_WRAPPER'), flags: PREG_SPLIT_NO_EMPTY);
    }

    public static function seconds(float $unscaled): float
    {
        return $unscaled * (float) (getenv('VOLTAIC_TEST_TIME_SCALE') ?: 1);
    }

    /** Whether a memory checker distorts memory use, CPU time and the handling of faults. */
    public static function isInstrumented(): bool
    {
        return self::wrapper() !== [] || preg_match('/asan|valgrind/', (string) getenv('LD_PRELOAD')) === 1;
    }

    /** Whether more coroutines can wait than vm.max_map_count allows for the engine's own stacks. */
    public static function canParkMany(): bool
    {
        if (!self::isNative() || self::isInstrumented()) {
            return false;
        }
        ob_start();
        (new \ReflectionExtension('voltaic'))->info();
        return str_contains(ob_get_clean(), 'Coroutine switch => direct');
    }

    public static function hasSharedExtension(string $name): bool
    {
        return is_file(ini_get('extension_dir') . "/$name.so");
    }
}
