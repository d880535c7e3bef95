#include "ext/offload/worker.h"

#include "ext/context/task_scope.h"
#include "ext/engine/coroutine.h"
#include "ext/engine/exception.h"
#include "ext/engine/hooks.h"
#include "ext/engine/interrupt_points.h"
#include "ext/engine/own_frames.h"
#include "ext/engine/script.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/credentials.h"
#include "ext/offload/environment.h"
#include "ext/offload/failure.h"
#include "ext/offload/interrupt_thread.h"
#include "ext/offload/standard_streams.h"
#include "ext/offload/task.h"
#include "ext/offload/task_cancellation.h"
#include "ext/offload/worker_memory.h"
#include "ext/revolt/driver.h"
#include "ext/wait/wait.h"

#include <ext/standard/basic_functions.h>
#include <zend_observer.h>

/* How many tasks may start in a row before timers and streams get their turn, if no other task is waiting. */
#define LONGEST_BURST 64

typedef struct worker_state {
    vt_waiter *main; /* While the worker serves. */
    bool will_pull;
    uint32_t burst;
    vt_raw_watch pause;
    vt_worker_memory memory;
    bool had_fatal_error;
    bool has_ended;   /* Only its shutdown functions and destructors are left to run. */
    vt_task *culprit; /* The task in which the error in exit_reason arose, if any. */
} worker_state;

ZEND_TLS worker_state state;

static zif_handler fiber_suspend;
static zend_string *frame_name;

static void end_if_done(void)
{
    const vt_worker_self *self = vt_this_worker;
    uint64_t status = vt_lock_peek(&self->worker->state);
    bool has_tasks = zend_hash_num_elements(&self->tasks) > self->written_off;
    if (state.main && (status == VT_WORKER_ABANDONED || (status == VT_WORKER_RETIRING && !has_tasks))) {
        vt_wake(state.main, NULL);
    }
}

static void pull(vt_job *job);
static const vt_job_type pull_job = {.run = pull, .name = "an async task"};

static void pull_soon(void)
{
    if (!state.will_pull && vt_lock_peek(&vt_this_worker->pool->queued) > 0) {
        state.will_pull = true;
        vt_queue(&pull_job, NULL, NULL);
    }
}

/* A child that a task forked has nobody to report to. */
static void exit_if_forked(void)
{
    if (!vt_in_worker()) {
        php_output_end_all();
        _exit(EG(exit_status));
    }
}

static void call_task(vt_running_task *running, vt_linked_task *linked)
{
    zval result;
    ZVAL_UNDEF(&result);
    if (linked) {
        if (vt_task_cancellation_allow(running)) {
            vt_task_call(linked, &result);
        }
        exit_if_forked();
        vt_task_cancellation_forbid(running);
    }
    if (!EG(exception)) {
        vt_poll_interrupt(); /* Running out of memory can be reported late, and must not hit the next task. */
    }
    if (state.had_fatal_error) {
        zend_bailout(); /* Newer engines unwind from memory_limit as from exit(), but cannot carry on after it. */
    }
    vt_task_conclude(vt_this_worker->pool, running->task, &result);
    exit_if_forked();
    vt_task_cancellation_conclude(running);
    if (vt_credentials_changed() || (!EG(exception) && vt_worker_memory_is_short(&state.memory))) {
        vt_worker_retire();
    }
}

static void run_task(vt_task *task)
{
    vt_worker_self *self = vt_this_worker;
    vt_running_task *running = vt_running_task_begin(task);

    /* Until this is done no other task starts, in case an autoloader suspends. */
    vt_linked_task ready;
    vt_link_result linked = vt_task_link(task, &ready);
    if (linked == VT_LINK_CONFLICT || vt_linker_full()) {
        vt_worker_retire();
    }
    state.will_pull = false;
    if (linked == VT_LINK_CONFLICT) {
        vt_task_queue_put_back(self->pool, task);
    } else {
        pull_soon();
        call_task(running, linked == VT_LINKED ? &ready : NULL);
    }
    vt_running_task_end(running);
}

static void resume_pulling(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    vt_raw_watch_stop(&state.pause);
    if (vt_in_worker() && state.main) {
        state.burst = 0;
        state.will_pull = false;
        pull_soon();
    }
}

static const vt_job_type resume_job = {.run = resume_pulling, .name = "an async worker"};

static void pull(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    vt_worker_self *self = vt_this_worker;
    if (!vt_in_worker() || !state.main) {
        return;
    }
    if (state.burst++ >= (zend_hash_num_elements(&self->tasks) ? 1 : LONGEST_BURST)) {
        vt_raw_watch_deadline(&state.pause, 1, &resume_job, NULL);
        return;
    }
    vt_task *task = vt_task_queue_take(self->pool, self->worker, self->loads);
    if (!task) {
        state.will_pull = false;
        return;
    }
    vt_standard_streams_follow(self->pool);
    vt_hold *hold = vt_hold_adopt(&task->object);
    run_task(task);
    if (hold) {
        vt_hold_drop(hold);
    } else {
        vt_object_release(&task->object);
    }
    if (!EG(exception)) {
        pull_soon();
        end_if_done();
    }
}

static void on_notification(void)
{
    if (!vt_in_worker() || !state.main) {
        return;
    }
    vt_task_queue_prefetch(vt_this_worker->pool);
    vt_task_cancellation_deliver();
    if (vt_this_worker->worker->dump_is_wanted) {
        vt_interrupt_soon(); /* It is written at the next tick, or this job would be in it. */
    }
    state.burst = state.will_pull ? state.burst : 0;
    pull_soon();
    end_if_done();
}

static void note_fatal_error(int type, zend_string *file, uint32_t line, zend_string *message)
{
    if (!(type & E_FATAL_ERRORS) || !vt_in_worker() || state.had_fatal_error) {
        return;
    }
    vt_worker *worker = vt_this_worker->worker;
    state.culprit = vt_this_worker->current ? vt_this_worker->current->task : NULL;
    snprintf(worker->exit_reason, sizeof(worker->exit_reason), "%s in %s on line %u", ZSTR_VAL(message),
             file ? ZSTR_VAL(file) : "Unknown", line);
    if (type == E_ERROR || type == E_COMPILE_ERROR) {
        state.had_fatal_error = true;
        if (!state.has_ended) {
            PG(display_errors) = 0; /* It is reported to whoever awaits, and the worker is about to end. */
        }
    }
}

static void note_exception(void)
{
    vt_worker *worker = vt_this_worker->worker;
    zend_object *exception = vt_catch();
    state.culprit = NULL;
    if (!exception) {
        zend_clear_exception();
        strlcpy(worker->exit_reason, "exit() was called", sizeof(worker->exit_reason));
        return;
    }
    zend_string *message = vt_exception_message(exception);
    snprintf(worker->exit_reason, sizeof(worker->exit_reason), "Uncaught %s: %s", ZSTR_VAL(exception->ce->name),
             ZSTR_VAL(message));
    zend_string_release(message);
    vt_release_object(exception);
    zend_clear_exception();
}

/* REVOLT_DRIVER is the application's choice, and names a class that a worker has not loaded. */
static void use_native_driver(void)
{
    zval driver;
    ZVAL_OBJ(&driver, vt_driver_new());
    zend_update_static_property(vt_event_loop_class, ZEND_STRL("driver"), &driver);
    vt_clear_value(&driver);
}

/* A job, so that a worker whose loop cannot run one counts as having failed to start. */
static void become_ready(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    vt_this_worker->worker->has_started = true;
    vt_task_queue_set_state(vt_this_worker->pool, vt_this_worker->worker, VT_WORKER_READY);
}

static void serve(void)
{
    static const vt_job_type ready_job = {.run = become_ready, .name = "an async worker"};
    use_native_driver();
    const char *bootstrap = INI_STR("voltaic.worker_bootstrap");
    if (bootstrap && *bootstrap) {
        zend_string *path = zend_string_init(bootstrap, strlen(bootstrap), false);
        vt_require_once(path, &EG(symbol_table));
        zend_string_release(path);
    }
    if (EG(exception) || !vt_notifier_watch_retain() || !(state.main = vt_wait_begin("task", NULL))) {
        return;
    }
    vt_worker_memory_init(&state.memory);
    vt_task_cancellation_open(end_if_done);
    vt_queue(&ready_job, NULL, NULL);
    vt_waiter *waiter = state.main;
    vt_wait_park(waiter, NULL);
    exit_if_forked();
    state.main = NULL;
    vt_wait_end(waiter);
    vt_notifier_watch_release();
}

static ZEND_NAMED_FUNCTION(serve_in_frame)
{
    serve();
    if (state.had_fatal_error) {
        zend_bailout();
    }
    if (EG(exception)) {
        note_exception();
    }
}

static void fail_remaining_tasks(vt_task_queue *pool, vt_worker *worker)
{
    vt_task_queue_set_state(pool, worker, VT_WORKER_ABANDONED);
    if (state.culprit) {
        vt_task_queue_finish(pool, state.culprit, VT_TASK_FAILED, vt_failure_create("Error", worker->exit_reason));
    }
    char message[sizeof(worker->exit_reason) + 32];
    snprintf(message, sizeof(message), "its worker ended: %s", worker->exit_reason);
    vt_task_queue_abandon(pool, worker, message);
}

void vt_worker_run(vt_task_queue *pool, vt_worker *worker)
{
    worker->thread = vt_thread_id();
    worker->process = getpid();
    vt_interrupt_thread interrupts;
    int error = vt_interrupt_thread_start(&interrupts, worker, vt_task_cancellation_watch_calls());
    if (error) {
        strlcpy(worker->exit_reason, strerror(error), sizeof(worker->exit_reason));
        return;
    }
    state = (worker_state){0};
    vt_running_tasks_open(pool, worker);
    vt_environment_prepare(pool);
    zend_try
    {
        vt_call_as_function(frame_name, serve_in_frame);
    }
    zend_end_try();
    exit_if_forked();
    if (!worker->exit_reason[0] && (PG(connection_status) & PHP_CONNECTION_ABORTED)) { /* PHP bails out silently. */
        strlcpy(worker->exit_reason, "standard output could not be written to", sizeof(worker->exit_reason));
    }
    state.main = NULL;
    vt_raw_watch_abandon(&state.pause);
    vt_task_cancellation_close();
    fail_remaining_tasks(pool, worker);
    state.has_ended = true;
    vt_task_scope_enter(NULL);
    vt_globals_uncover();
    vt_interrupt_thread_stop(&interrupts);
    if (worker->overdue) {
        php_free_shutdown_functions(); /* A process would have been killed. */
    }
}

static ZEND_NAMED_FUNCTION(guard_fiber_suspend)
{
    const vt_running_task *running = vt_running_task_current();
    if (UNEXPECTED(running) && running->fiber == EG(active_fiber)) {
        zend_throw_error(vt_fiber_error_class,
                         "Cannot suspend an OxPHP task fiber: wait with oxphp_sleep(), Amp or a Revolt Suspension");
        RETURN_THROWS();
    }
    fiber_suspend(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

void vt_worker_startup(void)
{
    frame_name = zend_string_init_interned(ZEND_STRL("{worker}"), true);
    vt_notifier_watch_listen(on_notification);
    zend_observer_error_register(note_fatal_error);
    vt_task_cancellation_startup();
    fiber_suspend = vt_function_hook(&zend_ce_fiber->function_table, "suspend", guard_fiber_suspend);
}
