#include "ext/offload/task_cancellation.h"

#include "ext/engine/exception.h"
#include "ext/engine/hooks.h"
#include "ext/engine/interrupt_points.h"
#include "ext/offload/commands.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/worker_dump.h"
#include "ext/wait/wait.h"
#include "ext/yield/guard.h"
#include "ext/yield/interrupt.h"
#include "ext/yield/stateful_calls.h"
#include "ext/yield/task_transactions.h"
#include "loop/clock.h"

/*
 * A fair point will do after this many others or this share of the grace period, and a poor one after twice as much.
 * A lossy one takes four times that share: the code would otherwise be stranded, and lose more.
 */
#define PATIENCE_POINTS 2000
#define PATIENCE_SHARE 8

/* What waiting for the supervisor's next interrupt counts as. */
#define POINTS_PER_PAUSE 100

/* Following code from point to point slows it, so clean-up code is followed only this far after each interrupt. */
#define POINTS_IN_CLEAN_UP 256

typedef struct cancellation_state {
    void (*on_write_off)(void); /* NULL while the worker takes no tasks. */
    vt_raw_watch timer;         /* For the first grace period to end. */
    uint32_t pursuit;
} cancellation_state;

ZEND_TLS cancellation_state state;
static vt_interrupt_handler next_interrupt_handler;

static uint64_t grace_period(void)
{
    return vt_this_worker->pool->limits.grace_milliseconds * VT_MILLISECOND;
}

static bool is_cancelled(const vt_running_task *running)
{
    return __atomic_load_n(&running->task->cancelled, __ATOMIC_SEQ_CST);
}

static bool is_serving(void)
{
    return vt_in_worker() && state.on_write_off;
}

/* A wait that throws can leave a transaction open or a lock held, and later tasks would take that for their own. */
static void retire_if_state_may_be_left(const vt_running_task *running)
{
    if (running->has_received_cancellation && running->has_made_stateful_call) {
        vt_worker_retire();
    }
}

static void on_guarded_call(zend_execute_data *call)
{
    vt_running_task *running = vt_running_task_current();
    if (running && !running->has_made_stateful_call && vt_call_is_stateful(call)) {
        running->has_made_stateful_call = true;
        retire_if_state_may_be_left(running);
    }
}

static bool abort_wait(vt_running_task *running)
{
    zend_object *exception = vt_async_cancellation_new();
    bool aborted = vt_wait_abort(running->fiber, exception);
    vt_release_object(exception);
    running->has_received_cancellation |= aborted;
    retire_if_state_may_be_left(running);
    return aborted;
}

static void cancel_if_waiting(vt_running_task *running)
{
    if (running->task->is_interruptible && !running->has_received_cancellation && running->fiber != EG(active_fiber) &&
        !vt_fiber_is_cleaning_up(running->fiber)) {
        abort_wait(running);
    }
}

/* It is not holding up the worker, so the other tasks are left to finish. It is unwound as soon as it continues. */
static void write_off(vt_running_task *running)
{
    vt_worker_self *self = vt_this_worker;
    running->is_written_off = true;
    self->written_off++;
    vt_worker_retire();
    vt_task_queue_strand(self->pool, self->worker, running->number);
    vt_commands_kill_of_task(running);
    vt_task_transactions_abandon(running->number, running->has_callbacks);
    vt_task_queue_finish(self->pool, running->task, VT_TASK_FAILED, NULL);
    abort_wait(running);
}

static void on_timer(vt_job *job);
static const vt_job_type timer_job = {.run = on_timer, .name = "an async worker"};

static void review_cancelled_tasks(void)
{
    uint64_t now = vt_now(), next = VT_NEVER;
    vt_running_task *running;
    ZEND_HASH_FOREACH_PTR(&vt_this_worker->tasks, running)
        if (!is_cancelled(running) || running->is_written_off) {
            continue;
        }
        running->stop_by = running->stop_by ? running->stop_by : now + grace_period();
        if (now < running->stop_by) {
            cancel_if_waiting(running);
            next = MIN(next, running->stop_by);
        } else {
            write_off(running);
        }
    ZEND_HASH_FOREACH_END();
    vt_raw_watch_stop(&state.timer);
    if (next != VT_NEVER) {
        vt_raw_watch_deadline(&state.timer, next, &timer_job, NULL);
    }
    if (vt_this_worker->written_off) {
        state.on_write_off();
    }
}

static void on_timer(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    if (is_serving()) {
        review_cancelled_tasks();
    }
}

void vt_task_cancellation_deliver(void)
{
    vt_worker *worker = vt_this_worker->worker;
    if (atomic_load(&worker->has_cancellations)) {
        atomic_store(&worker->has_cancellations, false);
        review_cancelled_tasks();
    }
}

static bool must_unwind(void)
{
    return vt_running_code_is_evicted() || vt_lock_peek(&vt_this_worker->worker->state) == VT_WORKER_ABANDONED;
}

/* The cancelled task that the running code belongs to, if that code has yet to receive the cancellation. */
static vt_running_task *task_to_interrupt(void)
{
    vt_running_task *running = vt_this_worker->current;
    if (!running || !running->task->is_interruptible || !is_cancelled(running)) {
        return NULL;
    }
    vt_code_kind kind = vt_running_code_kind();
    return kind == VT_CODE_COROUTINE || (kind == VT_CODE_CLOSURE && !running->has_received_cancellation) ? running
                                                                                                         : NULL;
}

/* Returns the exception, which the caller must throw in the running code. */
static zend_object *interrupt(vt_running_task *running)
{
    vt_worker_retire();
    if (vt_running_code_kind() == VT_CODE_CLOSURE) {
        running->has_received_cancellation = true;
        running->task->is_interruptible = false;
    } else {
        /* At once, or the task would be cancelled twice: through this coroutine's future, and while it cleans up. */
        cancel_if_waiting(running);
        vt_running_code_spare();
    }
    running->first_interrupt = running->passed_points = 0;
    return vt_async_cancellation_new();
}

static uint64_t shares_spent(vt_running_task *running)
{
    uint64_t now = vt_now();
    running->first_interrupt = running->first_interrupt ? running->first_interrupt : now;
    return (now - running->first_interrupt) * PATIENCE_SHARE / grace_period();
}

/* The worker's other tasks may share a connection with this one, and expect it to be in order whenever this waits. */
static bool may_reach_its_next_wait(vt_running_task *running)
{
    return running->has_made_stateful_call && zend_hash_num_elements(&vt_this_worker->tasks) > 1 &&
           shares_spent(running) == 0;
}

/* The worst kind of point that will do by now. */
static vt_interrupt_point acceptable_point(vt_running_task *running)
{
    uint64_t shares = shares_spent(running);
    uint64_t spent = MAX(running->passed_points / PATIENCE_POINTS, shares);
    running->passed_points++;
    return shares >= 4 ? VT_POINT_LOSSY : spent >= 2 ? VT_POINT_POOR : spent == 1 ? VT_POINT_FAIR : VT_POINT_GOOD;
}

/* Returns false if the next interrupt is left to the supervisor. */
static bool pursue(zend_execute_data *frame, uint32_t most_points)
{
    bool goes_on = state.pursuit < most_points && vt_interrupt_at_next_point(frame);
    state.pursuit = goes_on ? state.pursuit + 1 : 0;
    return goes_on;
}

static void on_interrupt(zend_execute_data *frame)
{
    if (next_interrupt_handler) {
        next_interrupt_handler(frame);
    }
    if (!frame || EG(exception) || !is_serving()) {
        return;
    }
    bool unwinds = must_unwind();
    vt_running_task *running = unwinds ? NULL : task_to_interrupt();
    if (!unwinds && (!running || may_reach_its_next_wait(running))) {
        return;
    }
    if (running && vt_frame_is_cleaning_up(frame)) {
        pursue(frame, POINTS_IN_CLEAN_UP);
    } else if (vt_interrupt_point_at(frame) < (running ? acceptable_point(running) : VT_POINT_LOSSY)) {
        if (!pursue(frame, 2 * PATIENCE_POINTS) && running) {
            running->passed_points += POINTS_PER_PAUSE;
            vt_interrupt_at_next_effect = true;
        }
    } else {
        state.pursuit = 0;
        zend_object *exception = running ? interrupt(running) : NULL;
        vt_interrupt_prepare_throw(frame);
        if (exception) {
            vt_throw(exception);
        } else if (!EG(exception)) {
            zend_throw_unwind_exit();
        }
    }
}

/* A blocking call asks for the exception to end with. */
static zend_object *on_blocking_call(void)
{
    if (!is_serving()) {
        return NULL;
    }
    vt_worker_dump_answer();
    if (must_unwind()) {
        return zend_create_unwind_exit();
    }
    vt_running_task *running = task_to_interrupt();
    return running && !vt_frame_is_cleaning_up(EG(current_execute_data)) ? interrupt(running) : NULL;
}

static vt_code_owner find_code_owner(void)
{
    return (vt_code_owner){vt_running_code_task_number(), vt_running_task_current()};
}

int vt_task_cancellation_watch_calls(void)
{
    vt_guards_observe(on_guarded_call);
    vt_task_transactions_enable(find_code_owner);
    return vt_blocking_interrupt_enable(on_blocking_call);
}

bool vt_task_cancellation_allow(vt_running_task *running)
{
    running->task->is_interruptible = true;
    return !is_cancelled(running);
}

void vt_task_cancellation_forbid(vt_running_task *running)
{
    atomic_store_explicit(&running->task->is_interruptible, false, memory_order_relaxed);
}

static void settle_transactions(const vt_running_task *running)
{
    if (running->task->state == VT_TASK_RETURNED && !is_cancelled(running)) {
        vt_task_transactions_release(running->number);
    } else if (vt_task_transactions_abandon(running->number, running->has_callbacks)) {
        vt_worker_retire(); /* They hold locks, and nobody may come to roll them back. */
    }
}

void vt_task_cancellation_conclude(vt_running_task *running)
{
    if (running->has_made_stateful_call) {
        settle_transactions(running);
    }
    if (EXPECTED(!is_cancelled(running))) {
        return;
    }
    running->stop_by = running->stop_by ? running->stop_by : vt_now() + grace_period();
    if (vt_commands_kill_of_task(running)) {
        vt_worker_retire();
    }
    if (is_serving()) {
        vt_this_worker->worker->has_cancellations = true; /* So that the timer does not outlast the task. */
        vt_notify(vt_this_worker->worker->slot);
    }
}

void vt_task_cancellation_open(void (*on_write_off)(void))
{
    state = (cancellation_state){.on_write_off = on_write_off};
}

void vt_task_cancellation_close(void)
{
    state.on_write_off = NULL;
    vt_raw_watch_abandon(&state.timer);
}

void vt_task_cancellation_startup(void)
{
    next_interrupt_handler = vt_interrupt_hook(on_interrupt);
}
