<?php

declare(strict_types=1);

namespace Voltaic\Tests\Inspect;

use Revolt\EventLoop;
use Voltaic\Tests\Support\Php;
use Voltaic\Tests\Support\Process;
use Voltaic\Tests\Support\TestCase;

use function Amp\async;
use function Amp\delay;
use function Voltaic\metrics;
use function Voltaic\stats;

final class MetricsTest extends TestCase
{
    /** @return array<string, float> */
    private static function samples(string $metrics): array
    {
        preg_match_all('/^([^#\s]+) (\S+)$/m', $metrics, $found);
        return array_combine($found[1], array_map(floatval(...), $found[2]));
    }

    public function testPromtoolAcceptsThem(): void
    {
        delay(0.001);
        $result = (new Process(['promtool', 'check', 'metrics'], ['LD_PRELOAD' => null], stdin: metrics()))->wait();
        self::assertSame(0, $result->exitCode, (string) $result);
    }

    public function testTimes(): void
    {
        $start = hrtime(true);
        delay(0);
        [$before, $lagsBefore] = [stats(), self::samples(metrics())];
        async(fn () => usleep(30_000))->await();
        delay(0);
        self::assertGreaterThanOrEqual(0.03, stats()['last_lag_seconds']);
        // Five waits, since the loop does not sleep at all for one whose time has passed while it had no core.
        array_map(delay(...), array_fill(0, 5, 0.01));
        [$after, $lags, $passed] = [stats(), self::samples(metrics()), (hrtime(true) - $start) / 1e9];

        $busy = $after['busy_seconds'] - $before['busy_seconds'];
        $idle = $after['idle_seconds'] - $before['idle_seconds'];
        self::assertGreaterThanOrEqual(0.03, $busy);
        self::assertGreaterThan(0, $idle);
        self::assertGreaterThanOrEqual(0.08, $busy + $idle);
        self::assertLessThan(1.5 * $passed, $busy + $idle);
        self::assertGreaterThanOrEqual(0.03, $after['max_lag_seconds']);

        $slow = fn (array $lags) => $lags['voltaic_lag_seconds_count'] - $lags['voltaic_lag_seconds_bucket{le="0.01"}'];
        self::assertGreaterThan($slow($lagsBefore), $slow($lags));
    }

    public function testTicks(): void
    {
        $before = stats()['ticks'];
        EventLoop::defer(fn () => $this->note(EventLoop::defer(fn () => null)));
        EventLoop::run();
        self::assertSame($before + 2, stats()['ticks']);
    }

    public function testWatchersAndFibers(): void
    {
        $output = Php::code(<<<'PHP'
            Amp\Future\await(array_map(fn () => Amp\async(Amp\delay(...), 0), range(1, 8)));
            Amp\async(Amp\delay(...), 100);
            Amp\async(Amp\delay(...), 100);
            Amp\delay(0);
            Revolt\EventLoop::disable(Revolt\EventLoop::repeat(1, fn () => null));
            Revolt\EventLoop::onWritable(STDOUT, fn () => null);
            echo json_encode([Voltaic\stats(), Voltaic\metrics()]);
            PHP)->output();
        [$stats, $metrics] = json_decode($output, true);
        self::assertSame(
            ['defer' => 0, 'delay' => 2, 'repeat' => 1, 'readable' => 0, 'writable' => 1, 'signal' => 0],
            $stats['watchers'],
        );
        self::assertSame(2, $stats['fibers']['live']);
        self::assertGreaterThanOrEqual(6, $stats['fibers']['pooled']);
        self::assertStringContainsString("\nvoltaic_watchers{type=\"delay\"} 2\n", $metrics);
        self::assertStringContainsString("\nvoltaic_fibers{state=\"live\"} 2\n", $metrics);
    }

    public function testWaitsInALongPoolQueueAreTimed(): void
    {
        $pool = new \Async\Pool(fn () => new \stdClass(), max: 1);
        $held = $pool->acquire();
        $waited = fn () => array_sum(array_filter(
            self::samples(metrics()),
            fn (string $name) => str_starts_with($name, 'voltaic_pool_wait_seconds_total'),
            ARRAY_FILTER_USE_KEY,
        ));
        [$before, $start] = [$waited(), hrtime(true)];
        $waiters = array_map(fn () => async(fn () => $pool->release($pool->acquire())), range(1, 400));
        delay(0);
        delay(0.2);
        $pool->release($held);
        \Amp\Future\await($waiters);

        $each = ($waited() - $before) / 400;
        self::assertGreaterThan(0.1, $each);
        self::assertLessThan((hrtime(true) - $start) / 1e9 + 0.1, $each);
    }

    public function testSharedObjects(): void
    {
        $output = Php::code(<<<'PHP'
            $channel = new OxPHP\Shared\Channel(4);
            $channel->send(1);
            $channel->send(2);
            $channel->recv();
            echo Voltaic\stats()['oxphp_shared_objects_total'], "\n", Voltaic\metrics();
            PHP)->output();
        self::assertStringStartsWith("1\n", $output);
        self::assertStringContainsString('oxphp_shared_channel_count{channel_id="1"} 1', $output);
        self::assertStringContainsString('oxphp_shared_channel_items_sent_total{channel_id="1"} 2', $output);
    }

    public function testOffloadedTasks(): void
    {
        $output = Php::code(<<<'PHP'
            oxphp_async_await(oxphp_async(fn () => 1));
            try { oxphp_async_await(oxphp_async(fn () => throw new Exception())); } catch (Exception) { }
            echo json_encode([Voltaic\stats(), Voltaic\metrics()]);
            PHP)->env(['ASYNC_WORKERS' => '1', 'ASYNC_MAX_FIBERS' => '7'])->output();
        [$stats, $metrics] = json_decode($output, true);
        $expected = [
            'oxphp_async_tasks_dispatched_total' => 2,
            'oxphp_async_tasks_completed_total' => 1,
            'oxphp_async_tasks_failed_total' => 1,
            'oxphp_async_tasks_cancelled_total' => 0,
            'oxphp_async_tasks_rejected_total' => 0,
            'oxphp_async_tasks_stranded_total' => 0,
            'oxphp_async_output_discarded_bytes_total' => 0,
            'oxphp_async_tasks_in_flight' => 0,
            'oxphp_async_tasks_in_flight_limit' => 7,
        ];
        self::assertSame($expected, array_intersect_key($stats, $expected));
        self::assertEquals($expected, array_intersect_key(self::samples($metrics), $expected));
    }
}
