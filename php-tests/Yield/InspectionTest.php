<?php

declare(strict_types=1);

namespace Voltaic\Tests\Yield;

use PHPUnit\Framework\TestCase;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Stall;

final class InspectionTest extends TestCase
{
    public function testDumpsNameTheCallAndWhoHoldsTheConnection(): void
    {
        $output = Php::code(<<<'PHP'
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $reader = Voltaic\yielding(fn () => Amp\async(fn () => fgets($near)));
            $writer = Voltaic\yielding(fn () => Amp\async(fn () => fwrite($near, 'x')));
            Amp\delay(0);
            [, $first, $second] = Voltaic\coroutines();
            echo json_encode([$first['wait']['type'], $first['wait']['call'], $second['wait']['type'],
                $second['wait']['call'], $second['wait']['holder'] === spl_object_id($reader)]), "\n";
            echo str_replace('#' . spl_object_id($reader) . ' ', '#READER ', Voltaic\dump());
            PHP)->withoutComposer()->output();

        self::assertStringStartsWith('["blocking call","fgets","connection","fwrite",true]', $output);
        self::assertStringContainsString('for a blocking call (fgets)', $output);
        self::assertStringContainsString('for a connection in fwrite(), which coroutine #READER is using', $output);
    }

    /** @dataProvider stalls */
    public function testStallReportsSuggestYieldingWhereItWouldHelp(string $stall, bool $wouldHelp): void
    {
        $log = Php::code("Amp\\async(function () { $stall })->await();")->withoutComposer()
            ->ini(['voltaic.stall_threshold_ms' => '20', 'error_log' => ''])->run()->stderr;

        self::assertStringContainsString('the event loop was blocked', $log);
        self::assertSame($wouldHelp, str_contains($log, 'Inside Voltaic\yielding(), shell_exec() would let'), $log);
    }

    public static function stalls(): iterable
    {
        $call = Stall::call(0.08);
        yield 'a plain call' => ["$call;", true];
        yield 'atomic code' => ["Voltaic\\blocking(fn () => $call);", false];
        yield 'a sort' => ["\$list = [1, 2]; usort(\$list, fn () => (int) $call);", false];
    }

    public function testPhpInfoSaysWhatCanYield(): void
    {
        $info = Php::code('(new ReflectionExtension("voltaic"))->info();')->withoutComposer()->output();

        self::assertMatchesRegularExpression('/^Calls that can yield => sleep, streams/m', $info);
        self::assertSame(extension_loaded('curl'), preg_match('/^Calls that can yield => .* curl\b/m', $info) === 1);
    }
}
