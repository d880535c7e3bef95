#include "ext/offload/supervisor.h"

#include "ext/offload/worker_backend.h"
#include "loop/clock.h"

#define FOREVER (-1)
#define POKE_MILLISECONDS 2    /* Between attempts to interrupt a cancelled task. */
#define RETRY_MILLISECONDS 100 /* Between attempts to start a worker. */

typedef struct supervisor {
    vt_task_queue *pool;
    uint64_t now; /* Every time here is in milliseconds. */
    uint64_t retry_at;
    int sleep; /* Until the next thing that is due. */
} supervisor;

static void wake_within(supervisor *self, int milliseconds)
{
    self->sleep = self->sleep == FOREVER ? milliseconds : MIN(self->sleep, milliseconds);
}

static void failed_to_start(supervisor *self, const char *reason)
{
    char message[sizeof(self->pool->workers->last_words) + 64];
    snprintf(message, sizeof(message), "a worker could not start: %s", reason);
    self->retry_at = self->now + RETRY_MILLISECONDS;
    atomic_store(&self->pool->short_handed, true);
    vt_task_queue_fail_queue(self->pool, message);
}

static void bury(vt_task_queue *pool, vt_worker *worker, const char *message)
{
    vt_participant_reclaim(worker->slot);
    vt_task_queue_abandon(pool, worker, message);
    vt_task_queue_disown(pool, worker->slot);
    worker->overdue = worker->has_cancellations = worker->has_started = false;
    worker->last_words[0] = '\0';
    vt_task_queue_set_state(pool, worker, VT_WORKER_VACANT);
}

static void reap(supervisor *self, uint32_t index)
{
    vt_worker *worker = &self->pool->workers[index];
    char how[96], message[160];
    if (!vt_backend_reap(index, how, sizeof(how))) {
        return;
    }
    snprintf(message, sizeof(message), "its worker %s %s", vt_backend_kind, how);
    if (!worker->has_started) {
        failed_to_start(self, worker->last_words[0] ? worker->last_words : message + strlen("its "));
    }
    bury(self->pool, worker, message);
}

static void hire(supervisor *self)
{
    vt_task_queue *pool = self->pool;
    uint32_t staff = 0, leaving = 0;
    for (uint32_t i = 0; i < pool->places; i++) {
        uint64_t state = vt_lock_peek(&pool->workers[i].state);
        /* One that is failing to start still counts, so that its replacement waits for the next retry. */
        staff += state == VT_WORKER_READY || (state != VT_WORKER_VACANT && !pool->workers[i].has_started);
        leaving += state == VT_WORKER_RETIRING || (state == VT_WORKER_ABANDONED && !pool->workers[i].overdue);
    }
    if (pool->short_handed && vt_lock_peek(&pool->queued) == 0) {
        return;
    }
    if (self->now < self->retry_at) {
        wake_within(self, (int)(self->retry_at - self->now));
        return;
    }
    pool->short_handed = false;
    for (uint32_t i = 0; i < pool->places && staff < pool->limits.workers; i++) {
        vt_worker *worker = &pool->workers[i];
        if (vt_lock_peek(&worker->state) != VT_WORKER_VACANT) {
            continue;
        }
        vt_task_queue_set_state(pool, worker, VT_WORKER_STARTING);
        if (!vt_backend_start_worker(pool, i)) {
            failed_to_start(self, strerror(errno));
            vt_task_queue_set_state(pool, worker, VT_WORKER_VACANT);
            return;
        }
        staff++;
    }
    if (staff == 0 && leaving == 0) {
        failed_to_start(self, "too many are stuck in blocking calls");
    }
}

static void enforce_cancellations(supervisor *self, uint32_t index)
{
    vt_task_queue *pool = self->pool;
    vt_worker *worker = &pool->workers[index];
    if (vt_lock_peek(&worker->load) == 0) {
        return;
    }
    uint64_t unresponsive_for;
    bool untold = vt_task_queue_inspect(pool, worker, self->now, &unresponsive_for);
    if (worker->overdue || unresponsive_for > pool->limits.grace_milliseconds) {
        worker->overdue = true;
        vt_backend_kill(index);
        pool->stranded += vt_task_queue_count_cancelled(pool, worker);
        vt_task_queue_abandon(pool, worker, "its worker was stuck in another task, which had been cancelled");
        sem_post(&worker->sentry);
    } else if (untold) {
        sem_post(&worker->sentry);
        worker->has_cancellations = true;
        vt_notify(worker->slot);
        wake_within(self, POKE_MILLISECONDS);
    }
}

/* Returns how many workers are left, not counting those that are stuck for good. */
static uint32_t dismiss(vt_task_queue *pool, bool by_force)
{
    uint32_t left = 0;
    for (uint32_t i = 0; i < pool->places; i++) {
        vt_worker *worker = &pool->workers[i];
        uint64_t state = vt_lock_peek(&worker->state);
        if (state == VT_WORKER_VACANT) {
            continue;
        }
        if (state < VT_WORKER_RETIRING) {
            vt_task_queue_set_state(pool, worker, VT_WORKER_RETIRING);
        }
        left += by_force || worker->overdue ? vt_backend_kill(i) : 1;
    }
    return left;
}

bool vt_supervise(vt_task_queue *pool)
{
    vt_participant_join(pool->supervisor_slot);
    pool->supervised = true;
    supervisor self = {.pool = pool};
    uint64_t stop_by = 0;
    for (bool wanted = true;; wanted &= vt_backend_wait(self.sleep)) {
        vt_notifier_answer();
        self.now = vt_now() / VT_MILLISECOND;
        self.sleep = FOREVER;
        for (uint32_t i = 0; i < pool->places; i++) {
            if (vt_lock_peek(&pool->workers[i].state) != VT_WORKER_VACANT) {
                enforce_cancellations(&self, i);
                reap(&self, i);
            }
        }
        if (wanted && !pool->stopping) {
            hire(&self);
            continue;
        }
        stop_by = stop_by ? stop_by : self.now + VT_STOP_MILLISECONDS;
        if (dismiss(pool, !wanted || self.now >= stop_by) == 0) {
            break;
        }
        wake_within(&self, RETRY_MILLISECONDS);
    }
    vt_participant_leave();

    bool empty = true;
    for (uint32_t i = 0; i < pool->places; i++) {
        empty &= vt_lock_peek(&pool->workers[i].state) == VT_WORKER_VACANT;
    }
    return empty;
}

void vt_supervisor_bury(vt_task_queue *pool)
{
    const char *message = atomic_exchange(&pool->supervised, false)
                              ? "the process that supervises the workers was killed"
                              : "the process that supervises the workers could not start: see the error log";
    for (uint32_t i = 0; i < pool->places; i++) {
        if (vt_lock_peek(&pool->workers[i].state) != VT_WORKER_VACANT) {
            bury(pool, &pool->workers[i], message);
        }
    }
    vt_task_queue_fail_queue(pool, message);
}
