#include "ext/offload/workers.h"

#include "ext/engine/settings.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/supervisor.h"
#include "ext/offload/worker.h"
#include "ext/offload/worker_backend.h"
#include "loop/clock.h"

#include <SAPI.h>
#include <php_main.h>

#define DRAIN_TIME (5 * VT_SECOND)
#define QUEUE_PER_WORKER 64

enum {
    WORKERS,
    QUEUE_CAPACITY,
    MAX_FIBERS,
    GRACE,
    SETTING_COUNT
};

static const vt_setting settings[SETTING_COUNT] = {
    [WORKERS] = {"ASYNC_WORKERS", VT_SETTING_CORES, 0, 0, VT_MAX_WORKERS},
    [QUEUE_CAPACITY] = {"ASYNC_QUEUE_CAPACITY", VT_SETTING_COUNT, 0, 0, INT32_MAX},
    [MAX_FIBERS] = {"ASYNC_MAX_FIBERS", VT_SETTING_COUNT, 256, 1, INT32_MAX},
    [GRACE] = {"ASYNC_GRACE_MS", VT_SETTING_COUNT, 2000, 1, INT32_MAX},
};

/* The arena whose pool this process has started and not lost. The child of a fork has another. */
static _Atomic uint32_t running_in;
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

static bool is_running(void)
{
    return running_in == vt_arena.generation;
}

bool vt_under_web_server(void)
{
    return strcmp(sapi_module.name, "cli") != 0 && strcmp(sapi_module.name, "phpdbg") != 0;
}

void vt_workers_register_settings(int module_number)
{
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        vt_setting_register(&settings[i], module_number);
    }
    static const zend_ini_entry_def bootstrap[] = {
        PHP_INI_ENTRY("voltaic.worker_bootstrap", "", PHP_INI_SYSTEM, NULL){0}};
    zend_register_ini_entries(bootstrap, module_number);
}

bool vt_workers_limits(vt_pool_limits *limits)
{
    zend_long values[SETTING_COUNT];
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!vt_setting_read(&settings[i], &values[i], vt_async_exception_ce)) {
            return false;
        }
    }
    *limits = (vt_pool_limits){
        .workers = values[WORKERS],
        .queue_capacity = values[QUEUE_CAPACITY] ? values[QUEUE_CAPACITY] : values[WORKERS] * QUEUE_PER_WORKER,
        .tasks_per_worker = values[MAX_FIBERS],
        .grace_milliseconds = values[GRACE],
    };
    return true;
}

bool vt_workers_enabled(void)
{
    if (EXPECTED(vt_task_queue_get() != NULL)) {
        return true;
    }
    vt_pool_limits limits;
    if (vt_workers_limits(&limits) && limits.workers == 0) {
        zend_throw_exception(vt_async_exception_ce, "Async pool is disabled. Set ASYNC_WORKERS > 0 to enable.", 0);
    }
    return !EG(exception);
}

void vt_workers_check(void)
{
    if (UNEXPECTED(vt_backend_lost())) {
        running_in = 0;
        vt_supervisor_bury(vt_task_queue_get());
    }
}

static void start(const vt_pool_limits *limits)
{
    vt_task_queue *pool = vt_task_queue_get();
    if (!pool && !(pool = vt_task_queue_create(limits, vt_under_web_server()))) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot start the async pool: %s", strerror(errno));
    } else if (vt_backend_start(pool)) {
        running_in = vt_arena.generation;
    }
}

vt_task_queue *vt_workers_open(void)
{
    vt_workers_check();
    if (EXPECTED(is_running()) || vt_in_worker()) {
        return vt_task_queue_get();
    }
    vt_pool_limits limits;
    if (php_during_module_startup()) {
        zend_throw_exception(vt_async_exception_ce, "Cannot start the async pool while preloading", 0);
    } else if (vt_workers_limits(&limits)) {
        pthread_mutex_lock(&starting);
        if (!is_running()) {
            start(&limits);
        }
        pthread_mutex_unlock(&starting);
    }
    return EG(exception) ? NULL : vt_task_queue_get();
}

void vt_workers_drain(uint64_t request)
{
    uint64_t deadline = vt_deadline(DRAIN_TIME);
    for (bool give_up = false; is_running() && vt_task_queue_runs_for(vt_task_queue_get(), request, give_up);) {
        if (give_up) {
            vt_notify(vt_task_queue_get()->supervisor_slot);
            return;
        }
        usleep(500);
        vt_workers_check();
        give_up = vt_now() >= deadline;
    }
}

void vt_workers_stop(void)
{
    vt_task_queue *pool = is_running() ? vt_task_queue_get() : NULL;
    if (pool) {
        running_in = 0;
        pool->stopping = true;
        vt_notify(pool->supervisor_slot);
        vt_backend_join();
    }
    if (vt_backend_left_threads()) {
        (void)fflush(NULL);
        _exit(EG(exit_status));
    }
}
