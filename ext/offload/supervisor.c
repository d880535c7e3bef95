#include "ext/offload/supervisor.h"

#include "ext/offload/commands.h"
#include "ext/offload/deadlock.h"
#include "ext/offload/interrupt_thread.h"
#include "ext/offload/worker_backend.h"
#include "loop/clock.h"

/* Every time here is in milliseconds. */
#define FOREVER (-1)
#define INTERRUPT_INTERVAL 2 /* Between attempts to interrupt a cancelled task. */
#define WATCH_INTERVAL 10    /* Between looks at one that is cleaning up. */
#define RETRY_INTERVAL 100   /* Between attempts to start a worker. */
#define UNWIND_TIME 250      /* For a stranded task to be unwound, before its worker is killed. */
#define RUNNABLE_TIME 2000   /* The same for a worker that is not asleep, and so may only be waiting for a core. */

/* After this many workers in a row have ended before their first task, the next ones count as failing to start. */
#define MOST_EARLY_ENDS 2

typedef struct supervisor {
    vt_task_queue *pool;
    uint64_t now, retry_at;
    int sleep; /* Until the next thing that is due. */
    uint32_t early_ends;
    uint64_t completed; /* The pool's count at the latest early end. */
} supervisor;

static void wake_within(supervisor *self, int milliseconds)
{
    self->sleep = self->sleep == FOREVER ? milliseconds : MIN(self->sleep, milliseconds);
}

static void failed_to_start(supervisor *self, const char *reason)
{
    char message[sizeof(self->pool->workers->exit_reason) + 64];
    snprintf(message, sizeof(message), "a worker could not start: %s", reason);
    self->retry_at = self->now + RETRY_INTERVAL;
    atomic_store(&self->pool->start_failed, true);
    vt_task_queue_fail_queue(self->pool, message);
}

static void vacate(vt_task_queue *pool, vt_worker *worker, const char *message)
{
    vt_participant_reclaim(worker->slot);
    vt_task_queue_abandon(pool, worker, message);
    vt_task_queue_disown(pool, worker->slot);
    worker->overdue = worker->has_cancellations = worker->has_started = false;
    worker->taken = worker->held_by = worker->ending_since = 0;
    worker->running = 0;
    worker->idle_mark = 0;
    worker->evicted = 0;
    worker->process = worker->thread = 0;
    worker->exit_reason[0] = '\0';
    vt_task_queue_set_state(pool, worker, VT_WORKER_VACANT);
}

/* One that ends before its first task may have been killed by chance, but not if it happens again and again. */
static bool ends_early_again(supervisor *self, const vt_worker *worker)
{
    if (worker->taken || self->pool->stopping) {
        return false;
    }
    uint64_t completed = vt_lock_peek(&self->pool->completed);
    self->early_ends = completed == self->completed ? self->early_ends + 1 : 1;
    self->completed = completed;
    return self->early_ends > MOST_EARLY_ENDS;
}

static void reap(supervisor *self, vt_worker *worker)
{
    char how[96], message[160];
    if (!vt_backend_reap((uint32_t)(worker - self->pool->workers), how, sizeof(how))) {
        return;
    }
    snprintf(message, sizeof(message), "its worker %s %s", vt_backend_kind, how);
    self->pool->ended_workers++;
    if (!worker->has_started || ends_early_again(self, worker)) {
        vt_task_queue_set_state(self->pool, worker, VT_WORKER_ABANDONED);
        failed_to_start(self, worker->exit_reason[0] ? worker->exit_reason : message + strlen("its "));
    }
    vacate(self->pool, worker, message);
}

static void start_workers(supervisor *self)
{
    vt_task_queue *pool = self->pool;
    uint32_t serving = 0, busy = 0, leaving = 0;
    vt_lock_acquire(&pool->lock); /* Or a task that is just being taken would count as both queued and running. */
    uint64_t queued = pool->queued;
    VT_FOREACH_WORKER (worker, pool) {
        uint64_t state = worker->state;
        /* One that ends before its first task still counts, until reap() has decided whether it failed to start. */
        serving += state == VT_WORKER_STARTING || state == VT_WORKER_READY ||
                   (state != VT_WORKER_VACANT && !worker->taken && !worker->overdue);
        busy += state == VT_WORKER_READY && worker->load > 0;
        leaving += state == VT_WORKER_RETIRING || (state == VT_WORKER_ABANDONED && !worker->overdue);
    }
    vt_unlock(&pool->lock);
    if (pool->start_failed && queued == 0) {
        return;
    }
    if (self->now < self->retry_at) {
        wake_within(self, (int)(self->retry_at - self->now));
        return;
    }
    pool->start_failed = false;
    uint64_t wanted = pool->limits.on_demand ? MIN(pool->limits.workers, busy + queued) : pool->limits.workers;
    for (uint32_t i = 0; i < pool->places && serving < wanted; i++) {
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
        serving++;
    }
    if (wanted > 0 && serving == 0 && leaving == 0) {
        failed_to_start(self, "too many are stuck in blocking calls");
    }
}

/* Returns false for a thread, which is only told to unwind. */
static bool kill_worker(vt_task_queue *pool, vt_worker *worker)
{
    worker->overdue = true;
    vt_task_queue_set_state(pool, worker, VT_WORKER_ABANDONED);
    vt_worker_interrupt(worker);
    vt_participant_mark_stopped(worker->slot);
    vt_commands_kill_of_worker(worker);
    return vt_backend_kill((uint32_t)(worker - pool->workers));
}

/* The worker is asked to unwind the task's code, which spares its other tasks if that is not in a blocking call. */
static void evict(vt_task_queue *pool, vt_worker *worker, uint64_t running)
{
    uint64_t number = running & ~VT_RUNNING_LEFTOVER;
    /* A worker that is retiring may have counted it already. */
    bool counts_leftover = (running & VT_RUNNING_LEFTOVER) && vt_lock_peek(&worker->state) == VT_WORKER_READY;
    vt_task_queue_set_state(pool, worker, VT_WORKER_RETIRING);
    vt_task_queue_strand(pool, worker, number);
    worker->evicted = number; /* Only now, since the worker may end the task and look for the next at once. */
    pool->stranded += counts_leftover;
}

static bool is_runnable(const vt_worker *worker)
{
    char path[64], state = '\0';
    snprintf(path, sizeof(path), "/proc/%d/task/%d/stat", (int)worker->process, (int)worker->thread);
    FILE *file = fopen(path, "re");
    bool was_read = file && fscanf(file, "%*s (%*[^)]) %c", &state) == 1;
    if (file) {
        (void)fclose(file);
    }
    return was_read && state == 'R';
}

static void give_up_on(vt_task_queue *pool, vt_worker *worker)
{
    const char *message = "its worker was stuck in another task, which had been cancelled";
    worker->overdue = true;
    vt_task_queue_strand(pool, worker, 0);
#ifdef ZTS
    /* A thread goes on as soon as its command is killed, and would fail the tasks itself, without this reason. */
    vt_task_queue_abandon(pool, worker, message);
    kill_worker(pool, worker);
#else
    kill_worker(pool, worker);
    vt_task_queue_abandon(pool, worker, message);
#endif
}

static void enforce_cancellations(supervisor *self, vt_worker *worker)
{
    vt_task_queue *pool = self->pool;
    vt_cancelled_tasks cancelled = vt_task_queue_find_cancelled(pool, worker);
    if (cancelled.running != worker->held_by) {
        worker->held_by = cancelled.running;
        worker->held_since = self->now;
    }
    uint64_t grace = pool->limits.grace_milliseconds, held_for = worker->held_by ? self->now - worker->held_since : 0;
    if (held_for > grace && worker->evicted != (cancelled.running & ~VT_RUNNING_LEFTOVER)) {
        evict(pool, worker, cancelled.running);
        /* The time to unwind starts now, however late the supervisor has come. */
        held_for = grace + 1;
        worker->held_since = vt_now() / VT_MILLISECOND - held_for;
    }
    if (worker->overdue || held_for > grace + RUNNABLE_TIME ||
        (held_for > grace + UNWIND_TIME && !is_runnable(worker))) {
        give_up_on(pool, worker);
        return;
    }
    if (cancelled.running_is_interruptible || held_for > grace) {
        vt_worker_interrupt(worker);
    }
    if (cancelled.any_interruptible) {
        worker->has_cancellations = true;
        vt_notify(worker->slot);
    }
    if (cancelled.any) {
        wake_within(self, cancelled.any_interruptible || held_for > grace ? INTERRUPT_INTERVAL : WATCH_INTERVAL);
    }
}

/* WORKER has no tasks any more. */
static void await_end(supervisor *self, vt_worker *worker)
{
    worker->ending_since = worker->ending_since ? worker->ending_since : self->now;
    if (worker->overdue) {
        vt_worker_interrupt(worker); /* The point that the last one reached may not have been one to throw at. */
        wake_within(self, RETRY_INTERVAL);
    } else if (self->now - worker->ending_since >= VT_SHUTDOWN_MILLISECONDS) {
        kill_worker(self->pool, worker);
    } else {
        wake_within(self, (int)(worker->ending_since + VT_SHUTDOWN_MILLISECONDS - self->now));
    }
}

/* Returns how many workers are left, not counting those that are stuck for good. */
static uint32_t stop_workers(vt_task_queue *pool, bool is_late, bool at_once)
{
    uint32_t left = 0;
    VT_FOREACH_WORKER (worker, pool) {
        uint64_t state = vt_lock_peek(&worker->state);
        if (state == VT_WORKER_VACANT) {
            continue;
        }
        if (state < VT_WORKER_RETIRING) {
            vt_task_queue_set_state(pool, worker, VT_WORKER_RETIRING);
        }
        if (worker->overdue) {
            left += vt_backend_kill((uint32_t)(worker - pool->workers));
        } else {
            left += at_once || (is_late && state != VT_WORKER_ABANDONED) ? kill_worker(pool, worker) : 1;
        }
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
        VT_FOREACH_WORKER (worker, pool) {
            uint64_t state = vt_lock_peek(&worker->state);
            if (state != VT_WORKER_VACANT) {
                state == VT_WORKER_ABANDONED ? await_end(&self, worker) : enforce_cancellations(&self, worker);
                reap(&self, worker);
            }
        }
        if (wanted && !pool->stopping) {
            start_workers(&self);
            vt_deadlock_report(pool);
            continue;
        }
        stop_by = stop_by ? stop_by : self.now + VT_FINISH_MILLISECONDS;
        if (stop_workers(pool, self.now >= stop_by, !wanted) == 0) {
            break;
        }
        wake_within(&self, RETRY_INTERVAL);
    }
    vt_participant_leave();

    bool empty = true;
    VT_FOREACH_WORKER (worker, pool) {
        empty &= vt_lock_peek(&worker->state) == VT_WORKER_VACANT;
    }
    return empty;
}

void vt_supervisor_bury(vt_task_queue *pool)
{
    const char *message = atomic_exchange(&pool->supervised, false)
                              ? "the process that supervises the workers was killed"
                              : "the process that supervises the workers could not start: see the error log";
    VT_FOREACH_WORKER (worker, pool) {
        if (vt_lock_peek(&worker->state) != VT_WORKER_VACANT) {
            vacate(pool, worker, message);
        }
    }
    vt_task_queue_fail_queue(pool, message);
}
