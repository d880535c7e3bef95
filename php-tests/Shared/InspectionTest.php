<?php

declare(strict_types=1);

namespace Voltaic\Tests\Shared;

/** What metrics and dumps say of Shared objects. */
final class InspectionTest extends SharedTestCase
{
    public function testMetricsHaveLabels(): void
    {
        $metrics = self::child(<<<'PHP'
            $pool = new Pool(fn () => new stdClass(), maxSize: 1);
            $map = new Map(4);
            $map->set('key', 1);
            $handle = $pool->acquire();
            $pool->tryAcquire();
            Revolt\EventLoop::queue(usleep(...), 11_000); // Holds up the wait, however late that begins.
            try {
                $pool->acquireTimeout(1);
            } catch (OxPHP\Shared\OperationTimeoutException) {
            }
            $handle->release();
            $pool->evict();
            echo Voltaic\metrics();
            PHP)->output();
        $expected = [
            'objects_total{type="Map"} 1',
            'operations_total{type="Map"} 1',
            'capacity_saturation{kind="entries"} 2.0E-5',
            'map_saturation{map_id="2"} 0.25',
            'pool_acquire_total{pool_id="1",result="ok"} 1',
            'pool_acquire_total{pool_id="1",result="timeout"} 1',
            'pool_acquire_total{pool_id="1",result="saturated"} 1',
            'pool_evicted_total{pool_id="1",reason="evict"} 1',
            'pool_wait_seconds_bucket{pool_id="1",le="0.01"} 1',
            'pool_wait_seconds_bucket{pool_id="1",le="+Inf"} 2',
            'pool_wait_seconds_count{pool_id="1"} 2',
        ];
        foreach ($expected as $line) {
            self::assertStringContainsString("\noxphp_shared_$line\n", $metrics);
        }
    }

    public function testEachCallOnAPoolIsOneOperation(): void
    {
        $metrics = self::child(<<<'PHP'
            $pool = new Pool(fn () => new stdClass());
            $pool->stats();
            oxphp_async_await(oxphp_async(fn () => $pool->with(fn () => null)));
            echo Voltaic\metrics();
            PHP, 1)->output();
        self::assertStringContainsString("\noxphp_shared_operations_total{type=\"Pool\"} 2\n", $metrics);
    }

    public function testTheNumberOfSeriesIsBounded(): void
    {
        $metrics = self::child(<<<'PHP'
            $channels = array_map(fn () => new Channel(1), range(1, 500));
            array_map(fn (Channel $channel) => $channel->send(1), $channels);
            array_splice($channels, 400);
            unset($channels[0]);
            $latest = new Channel(1);
            echo Voltaic\stats()['oxphp_shared_channel_items_sent_total'], "\n", Voltaic\metrics();
            PHP)->output();
        self::assertStringStartsWith("500\n", $metrics);
        self::assertSame(101, substr_count($metrics, 'oxphp_shared_channel_count{'));
        self::assertStringContainsString('_count{channel_id="501"} 0', $metrics);
        self::assertStringContainsString('_count{channel_id="other"} 300', $metrics);
        self::assertStringContainsString('_sent_total{channel_id="other"} 400', $metrics);
    }

    public function testADumpSaysWhoHoldsAMutex(): void
    {
        $output = self::child(<<<'PHP'
            [$near, $far, $held] = [new Mutex(), new Mutex(), new Channel(1)];
            oxphp_async(fn () => $far->withLock(fn () => $held->send(1)->isOk() && oxphp_sleep(1000)));
            $held->recv();
            $holder = Amp\async($near->withLock(...), fn () => $far->withLock(fn () => 1));
            Amp\async($near->withLock(...), fn () => 1);
            Amp\delay(0.001);
            echo spl_object_id($holder), "\n", Voltaic\dump();
            exit;
            PHP, 1)->output();
        self::assertMatchesRegularExpression('/Mutex\) held by coroutine #\d+ of (process|thread) [1-9]/', $output);
        self::assertMatchesRegularExpression('/Mutex\) held by coroutine #' . (int) $output . '\b(?! of)/', $output);
    }
}
