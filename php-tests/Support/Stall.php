<?php

declare(strict_types=1);

namespace Voltaic\Tests\Support;

/**
 * Stalls that are sure to be noticed. A plain sleep is not: the watchdog thread may get no core while it lasts.
 * The stalled process must have no other thread.
 */
final class Stall
{
    /**
     * A shell command that waits until the watchdog of its parent, or of $pid, has dated the turn and asked for a
     * sample, and then for $seconds. The watchdog goes to sleep after each look, which the kernel counts.
     */
    public static function command(float $seconds, ?int $pid = null): string
    {
        $pid ??= '$PPID';
        return 'unset LD_PRELOAD; '
            . "looks() { grep ^voluntary /proc/$pid/task/*/status | grep -v /task/$pid/ | cut -f 2; }; "
            . 'enough=$(($(looks) + 5)); while [ "$(looks)" -lt $enough ]; do sleep 0.01; done; '
            . "sleep $seconds";
    }

    /** That command as a PHP string. */
    public static function literal(float $seconds): string
    {
        return var_export(self::command($seconds), true);
    }

    /** PHP code for one blocking call. */
    public static function call(float $seconds): string
    {
        return 'shell_exec(' . self::literal($seconds) . ')';
    }
}
