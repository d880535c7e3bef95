#include "ext/offload/workers.h"

#include "ext/engine/settings.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/configuration.h"
#include "ext/offload/credentials.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/restrictions.h"
#include "ext/offload/standard_streams.h"
#include "ext/offload/supervisor.h"
#include "ext/offload/worker.h"
#include "ext/offload/worker_backend.h"
#include "loop/clock.h"
#include "loop/cores.h"
#include "loop/descriptor.h"

#include <SAPI.h>
#include <php_main.h>

#define DRAIN_TIME (5 * VT_SECOND)
#define QUEUE_PER_WORKER 64
#define UNSET (-1)
#define DESCRIPTORS_PER_THREAD 8 /* An event loop's, and a worker's standard streams. */

enum {
    WORKERS,
    QUEUE_CAPACITY,
    MAX_FIBERS,
    GRACE,
    SETTING_COUNT
};

static const vt_setting settings[SETTING_COUNT] = {
    [WORKERS] = {"ASYNC_WORKERS", VT_SETTING_CORES, UNSET, 0, VT_MAX_WORKERS},
    [QUEUE_CAPACITY] = {"ASYNC_QUEUE_CAPACITY", VT_SETTING_COUNT, 0, 0, INT32_MAX},
    [MAX_FIBERS] = {"ASYNC_MAX_FIBERS", VT_SETTING_COUNT, 256, 1, INT32_MAX},
    [GRACE] = {"ASYNC_GRACE_MS", VT_SETTING_COUNT, 2000, 1, INT32_MAX},
};

/* The arena whose pool this process has started and not lost. The child of a fork has another. */
static _Atomic uint32_t running_in;
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

/* What the running workers were started for. A caller is compared with all of it once a request. */
static struct {
    zend_string *restrictions;
    char *open_basedir;
    uint32_t extension_count;
} started_for;
ZEND_TLS bool request_was_compared;

static bool is_running(void)
{
    return running_in == vt_arena.generation;
}

bool vt_under_web_server(void)
{
    return strcmp(sapi_module.name, "cli") != 0 && strcmp(sapi_module.name, "phpdbg") != 0;
}

/* Then many sites use the same workers at once. They differ only in what each task brings along. */
static bool under_threaded_server(void)
{
#ifdef ZTS
    return vt_under_web_server() && !strstr(sapi_module.name, "cli") && !strstr(sapi_module.name, "cgi");
#else
    return false;
#endif
}

static void on_notification(void)
{
    if (vt_in_worker()) {
        vt_standard_streams_follow(vt_task_queue_get());
    }
}

void vt_workers_startup(int module_number)
{
    vt_configuration_startup();
    vt_credentials_startup();
    vt_backend_startup();
    vt_notifier_watch_listen(on_notification);
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        vt_setting_register(&settings[i], module_number);
    }
    static const zend_ini_entry_def bootstrap[] = {
        PHP_INI_ENTRY("voltaic.worker_bootstrap", "", PHP_INI_SYSTEM, NULL){0}};
    zend_register_ini_entries(bootstrap, module_number);
}

void vt_workers_activate(void)
{
    request_was_compared = false;
    vt_backend_activate();
}

bool vt_workers_limits(vt_pool_limits *limits)
{
    zend_long values[SETTING_COUNT];
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        if (!vt_setting_read(&settings[i], &values[i], vt_async_exception_ce)) {
            return false;
        }
    }
    bool on_demand = values[WORKERS] == UNSET;
    if (on_demand) {
        unsigned cores = vt_usable_cores();
        values[WORKERS] = MIN(cores, VT_MAX_WORKERS);
    }
    *limits = (vt_pool_limits){
        .on_demand = on_demand,
        .workers = values[WORKERS],
        .queue_capacity = values[QUEUE_CAPACITY] ? values[QUEUE_CAPACITY] : values[WORKERS] * QUEUE_PER_WORKER,
        .tasks_per_worker = values[MAX_FIBERS],
        .grace_milliseconds = values[GRACE],
    };
    return true;
}

bool vt_workers_enabled(bool on_demand_too)
{
    const vt_task_queue *queue = vt_task_queue_get();
    vt_pool_limits limits = queue ? queue->limits : (vt_pool_limits){0};
    if ((queue || vt_workers_limits(&limits)) && (limits.workers == 0 || (limits.on_demand && !on_demand_too))) {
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

static const char *open_basedir(void)
{
    return PG(open_basedir) ? PG(open_basedir) : "";
}

static void forget_caller(void)
{
    if (started_for.restrictions) {
        zend_string_release(started_for.restrictions);
        pefree(started_for.open_basedir, true);
    }
    started_for.restrictions = NULL;
}

static void remember_caller(void)
{
    forget_caller();
    started_for.restrictions = vt_restrictions_capture(under_threaded_server() ? NULL : open_basedir());
    started_for.open_basedir = pestrdup(open_basedir(), true);
    started_for.extension_count = zend_hash_num_elements(&module_registry);
    vt_credentials_remember();
    request_was_compared = true;
}

/* Workers that start at the descriptor limit would leave the caller's loop, and their own, unable to wait. */
static bool has_room_for(const vt_task_queue *queue)
{
#ifdef ZTS
    size_t threads = 1 + queue->limits.workers;
#else
    size_t threads = 1;
    (void)queue;
#endif
    return vt_has_spare_descriptors(threads * DESCRIPTORS_PER_THREAD);
}

static void start(const vt_pool_limits *limits)
{
    vt_task_queue *queue = vt_task_queue_get();
    queue = queue ? queue : vt_task_queue_create(limits, vt_under_web_server());
    if (queue && (queue->under_web_server || vt_standard_streams_open()) && has_room_for(queue)) {
        remember_caller();
        queue->stopping = false;
        running_in = vt_backend_start(queue, started_for.restrictions) ? vt_arena.generation : 0;
    } else {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot start the async pool: %s", strerror(errno));
    }
    if (!is_running()) {
        vt_standard_streams_close();
    }
}

static bool stop(vt_task_queue *queue, bool is_final)
{
    ZEND_ASSERT(queue && "running workers have a queue");
    queue->stopping = true;
    vt_notify(queue->supervisor_slot);
    bool has_stopped = vt_backend_join(queue, is_final);
    if (has_stopped || is_final) {
        running_in = 0;
    }
    return has_stopped;
}

/* Cancelled tasks do not count: they have the time that any worker gets to stop. */
static bool has_wanted_tasks(vt_task_queue *queue)
{
    uint64_t in_flight = vt_lock_peek(&queue->in_flight), cancelled = 0;
    for (uint32_t i = 0; i < queue->places && in_flight > 0; i++) {
        cancelled += vt_task_queue_count_cancelled(queue, &queue->workers[i]);
    }
    return MIN(in_flight, vt_lock_peek(&queue->in_flight)) > cancelled;
}

/* Names what the script has changed since the workers started, so that they must not run its tasks. NULL if nothing. */
static const char *lost_privilege(void)
{
    if (vt_credentials_changed()) {
        return "the user, a group or the root directory";
    }
    return strcmp(open_basedir(), started_for.open_basedir) == 0 ? NULL : "open_basedir";
}

static bool restrictions_differ(void)
{
    zend_string *restrictions = vt_restrictions_capture(open_basedir());
    bool differ = !zend_string_equals(restrictions, started_for.restrictions);
    zend_string_release(restrictions);
    return differ;
}

/* Stops workers that were started for another caller. Throws if they must go and cannot. */
static void stop_unless_suitable(vt_task_queue *queue)
{
    bool must_stop = queue->stopping;
    if (!request_was_compared) {
        must_stop |= vt_credentials_changed() || restrictions_differ();
    } else if (!must_stop) {
        const char *change = lost_privilege();
        bool has_new_extension = zend_hash_num_elements(&module_registry) != started_for.extension_count;
        must_stop = (change || has_new_extension) && !has_wanted_tasks(queue);
        if (change && !must_stop) {
            zend_throw_exception_ex(vt_async_exception_ce, 0,
                                    "Cannot dispatch an async task: %s has changed, and earlier tasks are still "
                                    "running. Await or cancel them first",
                                    change);
        }
    }
    request_was_compared = true;
    if (must_stop && !stop(queue, false)) {
        zend_throw_exception(vt_async_exception_ce,
                             "Cannot dispatch an async task: the workers of another user or site have not ended", 0);
    }
}

static void open_for_application(void)
{
    if (is_running() && !under_threaded_server()) {
        stop_unless_suitable(vt_task_queue_get());
    }
    vt_pool_limits limits;
    if (EXPECTED(is_running())) {
        if (!EG(exception) && !vt_standard_streams_publish(vt_task_queue_get())) {
            zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot give the workers the new standard streams: %s",
                                    strerror(errno));
        }
    } else if (php_during_module_startup()) {
        zend_throw_exception(vt_async_exception_ce, "Cannot start the async pool while preloading", 0);
    } else if (vt_workers_limits(&limits)) {
        pthread_mutex_lock(&starting);
        if (!is_running()) {
            start(&limits);
        }
        pthread_mutex_unlock(&starting);
    }
}

vt_task_queue *vt_workers_open(void)
{
    vt_workers_check();
    if (!vt_in_worker()) {
        open_for_application();
    } else if (vt_credentials_changed()) {
        zend_throw_exception(
            vt_async_exception_ce,
            "Cannot dispatch an async task: a task has changed its worker's user, group or root directory", 0);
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
    if (is_running()) {
        stop(vt_task_queue_get(), true);
    }
    if (vt_backend_left_threads()) {
        (void)fflush(NULL);
        _exit(EG(exit_status));
    }
    vt_standard_streams_close();
    forget_caller();
}
