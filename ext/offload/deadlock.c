#include "ext/offload/deadlock.h"

#include "ext/ipc/notifier_watch.h"
#include "ext/offload/running_task.h"
#include "ext/revolt/driver.h"

ZEND_TLS uint64_t last_idle_mark;

/*
 * An unreferenced watcher, such as a TimeoutCancellation's, keeps no loop running by itself. But it is served for as
 * long as there are tasks, and may be what ends them.
 */
static bool waits_only_for_notifier(vt_driver *driver, bool has_tasks)
{
    return driver->keeping_alive == 1 && vt_notifier_watch_is_referenced() &&
           !(has_tasks && (vt_timers_first(&driver->timers) || !vt_list_empty(&driver->signal_watchers) ||
                           driver->reactor.watching > 1));
}

/* The sum of the workers' idle marks, plus 1; or 0 if one of them has something to do, or another is due to start. */
static uint64_t sum_idle_marks(vt_task_queue *pool)
{
    uint64_t sum = 1;
    uint32_t ready = 0, occupied = 0;
    VT_FOREACH_WORKER (worker, pool) {
        uint64_t state = vt_lock_peek(&worker->state);
        if (state == VT_WORKER_VACANT) {
            continue;
        }
        uint64_t mark = worker->idle_mark;
        if (state == VT_WORKER_STARTING || state == VT_WORKER_ABANDONED || !mark || !vt_notifier_asleep(worker->slot)) {
            return 0;
        }
        sum += mark;
        ready += state == VT_WORKER_READY;
        occupied++;
    }
    return vt_lock_peek(&pool->queued) && ready < pool->limits.workers && occupied < pool->places ? 0 : sum;
}

/* Marks only grow. So if two looks agree, there was a moment between them at which every worker was idle. */
static bool workers_are_idle(vt_task_queue *pool)
{
    uint64_t sum = sum_idle_marks(pool);
    return sum && sum == sum_idle_marks(pool);
}

void vt_deadlock_report(vt_task_queue *pool)
{
    uint32_t caller = pool->idle_caller && workers_are_idle(pool) ? atomic_exchange(&pool->idle_caller, 0) : 0;
    if (caller) {
        vt_notify(caller - 1);
    }
}

/* In a threaded server, or beside another extension's threads, a wait can be ended from outside the pool. */
static bool is_only_caller(const vt_task_queue *pool)
{
#ifdef ZTS
    if (pool->under_web_server) {
        return false;
    }
#endif
    return vt_participant_count() == pool->places + 2;
}

bool vt_deadlock_check(vt_task_queue *pool)
{
    if (!is_only_caller(pool)) {
        return false;
    }
    pool->idle_caller = vt_self_slot() + 1;
    return workers_are_idle(pool) && !vt_notifier_pending();
}

static bool waits_in_vain(vt_driver *driver)
{
    vt_task_queue *pool = vt_self ? vt_task_queue_get() : NULL;
    if (EXPECTED(!pool)) {
        return false;
    }
    if (vt_in_worker()) {
        vt_worker *worker = vt_this_worker->worker;
        if (waits_only_for_notifier(driver, vt_lock_peek(&worker->load) > 0)) {
            worker->idle_mark = ++last_idle_mark;
            vt_deadlock_report(pool);
        }
        return false;
    }
    if (waits_only_for_notifier(driver, vt_lock_peek(&pool->in_flight) > 0)) {
        return vt_deadlock_check(pool);
    }
    if (pool->idle_caller) {
        pool->idle_caller = 0;
    }
    return false;
}

void vt_deadlock_startup(void)
{
    vt_driver_waits_in_vain = waits_in_vain;
}
