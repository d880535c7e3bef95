/* Workers as threads, on a thread-safe PHP. */
#include "ext/offload/worker_backend.h"

#ifdef ZTS

#include "ext/engine/signal_table.h"
#include "ext/offload/environment.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/restrictions.h"
#include "ext/offload/supervisor.h"
#include "ext/offload/worker.h"
#include "loop/thread.h"

#include <SAPI.h>
#include <php_main.h>
#include <sys/mman.h>

#define GUARD_SIZE ((size_t)64 << 10)

const char vt_backend_kind[] = "thread";

typedef struct worker_thread {
    pthread_t handle;
    char *guard; /* Its stack follows. */
    _Atomic bool ended;
} worker_thread;

static pthread_t supervisor;
static uint32_t unfinished_starts; /* Those that still have a thread, a parent process's included. */
static worker_thread threads[VT_MAX_WORKERS + VT_SPARE_WORKERS];
static const zend_string *restrictions_of_application;

void vt_backend_startup(void)
{
}

void vt_backend_activate(void)
{
}

static void *supervise(void *queue)
{
    return vt_supervise(queue) ? queue : NULL;
}

bool vt_backend_start(vt_task_queue *queue, const zend_string *restrictions)
{
    restrictions_of_application = restrictions;
    vt_environment_hook_server();
    int error = vt_thread_start(&supervisor, NULL, supervise, queue);
    if (error) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot start the async pool: %s", strerror(error));
    }
    unfinished_starts += !error;
    return !error;
}

bool vt_backend_lost(void)
{
    return false;
}

bool vt_backend_join(ZEND_ATTRIBUTE_UNUSED vt_task_queue *queue, ZEND_ATTRIBUTE_UNUSED bool is_final)
{
    void *all_ended;
    pthread_join(supervisor, &all_ended);
    unfinished_starts -= all_ended != NULL;
    return true;
}

bool vt_backend_left_threads(void)
{
    return unfinished_starts > 0;
}

static void *work(void *argument)
{
    worker_thread *thread = argument;
    vt_task_queue *queue = vt_task_queue_get();
    vt_worker *worker = &queue->workers[thread - threads];
    pthread_setname_np(pthread_self(), "voltaic-worker");
    (void)ts_resource(0);
    ZEND_TSRMLS_CACHE_UPDATE();
    vt_participant_join(worker->slot);
    vt_environment_enter();
    /* A new thread has php.ini's settings and functions, and none of what php-fpm has changed since. */
    vt_restrictions_impose_builtins(restrictions_of_application);
    vt_restrictions_impose_settings(restrictions_of_application);

    /* Signal handlers and timers belong to the whole process, and a request would set both. */
    vt_signal_table_leave_alone();
    EG(timeout_seconds) = 0;
    PG(max_input_time) = -1;
    PG(expose_php) = false;
    if (php_request_startup() == SUCCESS) {
        vt_worker_run(queue, worker);
    }
    SG(sapi_started) = false; /* Or php-fpm would finish a FastCGI request that this thread does not have. */
    php_request_shutdown(NULL);
    vt_participant_leave();
    ts_free_thread();
    thread->ended = true;
    vt_notify(queue->supervisor_slot);
    return NULL;
}

/*
 * PHP knows a thread by the address of its stack, and after a fork still lists the parent's threads. The C library
 * would hand their stacks out again; ours stay taken.
 */
bool vt_backend_start_worker(ZEND_ATTRIBUTE_UNUSED vt_task_queue *queue, uint32_t index)
{
    worker_thread *thread = &threads[index];
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    thread->guard = mmap(NULL, GUARD_SIZE + VT_THREAD_STACK_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (thread->guard == MAP_FAILED) {
        return false;
    }
    mprotect(thread->guard, GUARD_SIZE, PROT_NONE);
    thread->ended = false;
    int error = vt_thread_start(&thread->handle, thread->guard + GUARD_SIZE, work, thread);
    if (error) {
        munmap(thread->guard, GUARD_SIZE + VT_THREAD_STACK_SIZE);
    }
    errno = error;
    return !error;
}

bool vt_backend_reap(uint32_t index, char *how, size_t size)
{
    if (!threads[index].ended) {
        return false;
    }
    pthread_join(threads[index].handle, NULL);
    munmap(threads[index].guard, GUARD_SIZE + VT_THREAD_STACK_SIZE);
    strlcpy(how, "ended", size);
    return true;
}

bool vt_backend_kill(ZEND_ATTRIBUTE_UNUSED uint32_t index)
{
    return false;
}

bool vt_backend_wait(int milliseconds)
{
    vt_notifier_sleep(milliseconds);
    return true;
}

#endif
