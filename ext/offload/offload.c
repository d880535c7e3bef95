#include "ext/offload/offload.h"

#include "ext/offload/commands.h"
#include "ext/offload/deadlock.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/functions.h"
#include "ext/offload/future_adapter.h"
#include "ext/offload/promise.h"
#include "ext/offload/worker.h"
#include "ext/offload/worker_backend.h"
#include "ext/offload/worker_dump.h"
#include "ext/offload/workers.h"

#include <ext/standard/info.h>

ZEND_TLS bool was_worker;

static void measure_pool(vt_task_queue *pool, vt_offload_metrics *metrics)
{
    metrics->dispatched = vt_lock_peek(&pool->dispatched);
    metrics->completed = vt_lock_peek(&pool->completed);
    metrics->failed = vt_lock_peek(&pool->failed);
    metrics->cancelled = vt_lock_peek(&pool->cancelled);
    metrics->rejected = pool->rejected;
    metrics->stranded = pool->stranded;
    metrics->output_discarded_bytes = pool->discarded_bytes;
    metrics->queue_time = vt_lock_peek(&pool->queue_time);
    metrics->ended_workers = pool->ended_workers;

    uint64_t queued = vt_lock_peek(&pool->queued), unfinished = vt_lock_peek(&pool->in_flight);
    uint64_t past_queue = queued - MIN(queued, pool->limits.queue_capacity);
    uint64_t past_limit = unfinished - MIN(unfinished, metrics->in_flight_limit);
    metrics->waiting_for_room = MIN(MIN(queued, unfinished), MAX(past_queue, past_limit));
    metrics->in_flight = unfinished - metrics->waiting_for_room;
    VT_FOREACH_WORKER (worker, pool) {
        uint64_t state = vt_lock_peek(&worker->state);
        metrics->idle_workers += state == VT_WORKER_READY && vt_lock_peek(&worker->load) == 0;
        metrics->busy_workers += state == VT_WORKER_READY && vt_lock_peek(&worker->load) > 0;
        metrics->retiring_workers += state >= VT_WORKER_RETIRING;
    }
}

vt_offload_metrics vt_offload_measure(void)
{
    vt_offload_metrics metrics = {0};
    vt_pool_limits limits = {0};
    vt_task_queue *pool = vt_task_queue_get();
    if (pool) {
        limits = pool->limits;
    } else if (!vt_workers_limits(&limits)) {
        zend_clear_exception();
    }
    metrics.in_flight_limit = pool || !limits.on_demand ? (uint64_t)limits.workers * limits.tasks_per_worker : 0;
    if (pool) {
        measure_pool(pool, &metrics);
    }
    vt_unawaited_results unawaited = vt_promises_unawaited();
    metrics.unawaited_results = unawaited.count;
    metrics.unawaited_bytes = unawaited.bytes;
    return metrics;
}

static void startup(int module_number)
{
    vt_async_exceptions_register();
    vt_offload_functions_register();
    vt_workers_startup(module_number);
    vt_task_queue_startup();
    vt_promises_startup();
    vt_future_adapter_startup();
    vt_worker_startup();
    vt_commands_startup();
    vt_deadlock_startup();
    vt_worker_dump_startup();
}

static void activate(void)
{
    vt_promises_activate();
    vt_workers_activate();
}

static void deactivate(void)
{
    was_worker = vt_in_worker();
    vt_promises_deactivate();
    vt_running_tasks_close();
}

/* A script's threads must be gone before any extension shuts down. A server gives no such warning. */
static void after_request(void)
{
    if (!was_worker && !vt_under_web_server()) {
        vt_workers_stop();
    }
}

static void describe(void)
{
    php_info_print_table_row(2, "Kind of async worker", vt_backend_kind);
}

const vt_component vt_offload_component = {
    .startup = startup,
    .activate = activate,
    .deactivate = deactivate,
    .after_request = after_request,
    .shutdown = vt_workers_stop,
    .describe = describe,
};
