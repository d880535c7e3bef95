#include "ext/offload/worker.h"

#include "ext/amp/future.h"
#include "ext/engine/coroutine.h"
#include "ext/engine/exception.h"
#include "ext/engine/hooks.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/environment.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/failure.h"
#include "ext/offload/interrupt_thread.h"
#include "ext/offload/promise.h"
#include "ext/offload/standard_streams.h"
#include "ext/offload/task.h"
#include "ext/revolt/driver.h"
#include "ext/revolt/scheduler.h"
#include "ext/transfer/source_changes.h"
#include "ext/wait/wait.h"

#include <ext/standard/basic_functions.h>
#include <zend_observer.h>

/* How many tasks may start in a row before timers and streams get their turn, if no other task is waiting. */
#define LONGEST_BURST 64

typedef struct running_task {
    vt_task *task;
    vt_list children;
    uint64_t number; /* The owner of the futures that it makes. */
    bool is_told;    /* Its cancellation has been thrown, or is queued to be. */
} running_task;

typedef struct worker_state {
    vt_task_queue *pool;
    vt_worker *worker;
    uint32_t generation;
    HashTable running; /* Fiber => running_task. */
    vt_list orphans;   /* Promises made by coroutines that tasks have started. */
    uint64_t request;  /* The latest task's. */
    uint64_t started;  /* How many tasks. */
    vt_sources sources;
    vt_waiter *main;
    bool will_pull;
    uint32_t burst;
    vt_watch pause;
    bool had_fatal_error;
    vt_task *culprit; /* The task in which the error in last_words arose, if any. */
} worker_state;

ZEND_TLS worker_state *self;

static void (*next_interrupt_function)(zend_execute_data *frame);
static zif_handler fiber_suspend;
static zend_string *frame_name;

bool vt_in_worker(void)
{
    return self && self->generation == vt_arena.generation;
}

static zend_ulong key_of(const zend_fiber *fiber)
{
    return (uintptr_t)fiber / ZEND_MM_ALIGNMENT;
}

static running_task *current_task(void)
{
    return vt_in_worker() ? zend_hash_index_find_ptr(&self->running, key_of(EG(active_fiber))) : NULL;
}

/* The future whose callback FIBER is running, if that belongs to a task. */
static vt_future *owned_future_in(zend_fiber *fiber)
{
    const vt_runner *runner = vt_as_runner(fiber);
    zend_object *subject = runner && runner->job.type ? runner->job.subject : NULL;
    return subject && subject->ce == vt_future_class && ((vt_future *)subject)->owner ? (vt_future *)subject : NULL;
}

/* At most one is set. */
typedef struct computation {
    running_task *task;
    vt_future *coroutine;
} computation;

/* The running task or coroutine of a task, or the one that is held up by the running Fiber. */
static computation current_computation(void)
{
    zend_fiber_context *context = EG(current_fiber_context);
    while (context && context->kind == zend_ce_fiber) {
        zend_fiber *fiber = zend_fiber_from_context(context);
        computation found = {zend_hash_index_find_ptr(&self->running, key_of(fiber)), owned_future_in(fiber)};
        if (found.task || found.coroutine) {
            return found;
        }
        context = fiber->caller;
    }
    return (computation){0};
}

/* What is started in answer to a cancellation has no owner, so that it is left to clean up. */
static uint64_t current_owner(void)
{
    computation current = current_computation();
    if (current.task) {
        return current.task->is_told ? 0 : current.task->number;
    }
    return current.coroutine ? current.coroutine->owner : 0;
}

static const vt_task_hooks task_hooks = {.current_owner = current_owner};

/* NULL if it has ended. */
static running_task *task_numbered(uint64_t number)
{
    running_task *running;
    ZEND_HASH_FOREACH_PTR(&self->running, running)
        if (running->number == number) {
            return running;
        }
    ZEND_HASH_FOREACH_END();
    return NULL;
}

vt_list *vt_worker_children(uint64_t *request)
{
    running_task *running = current_task();
    *request = running ? running->task->request : self->request;
    return running ? &running->children : &self->orphans;
}

static bool awaits_cancellation(const vt_task *task)
{
    return atomic_load(&task->fiber) && __atomic_load_n(&task->cancelled, __ATOMIC_SEQ_CST);
}

static void tell_waiting_task(running_task *running)
{
    if (!running->is_told) {
        zend_object *exception = vt_async_cancellation_new();
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): other processes only compare it. */
        running->is_told = vt_wait_abort((zend_fiber *)running->task->fiber, exception);
        vt_release_object(exception);
    }
}

static void stop_interrupting(vt_job *job)
{
    running_task *running = vt_in_worker() ? task_numbered(Z_LVAL(job->value)) : NULL;
    if (running) {
        running->task->fiber = 0;
    }
}

/* At once, or the task would be cancelled twice: through its coroutine's future, and again while it cleans up. The
 * interrupts go on only for those of its coroutines that are ahead of it in the queue. */
static void tell_owner(running_task *running)
{
    static const vt_job_type stop_job = {.run = stop_interrupting, .name = "an async worker"};
    tell_waiting_task(running);
    if (running->is_told) {
        zval number;
        ZVAL_LONG(&number, running->number);
        Z_EXTRA(number) = 0;
        vt_queue(&stop_job, NULL, &number);
    }
}

static void interrupt_computing_task(zend_execute_data *frame)
{
    if (next_interrupt_function) {
        next_interrupt_function(frame);
    }
    if (!frame || !vt_in_worker() || !self->main) {
        return;
    }
    computation current = current_computation();
    if (current.task && current.task->is_told) {
        current.task->task->fiber = 0;
    }
    running_task *running = current.coroutine ? task_numbered(current.coroutine->owner) : current.task;
    bool cancelled = running && awaits_cancellation(running->task);
    if (cancelled && current.coroutine && !running->is_told && !EG(exception)) {
        tell_owner(running);
    }
    if (!cancelled && vt_lock_peek(&self->worker->state) != VT_WORKER_ABANDONED) {
        return;
    }
    if (EG(exception) || !vt_interrupt_prepare_throw(frame)) {
        sem_post(&self->worker->sentry);
    } else if (cancelled) {
        if (current.coroutine) {
            current.coroutine->owner = 0;
        } else {
            running->is_told = true;
            running->task->fiber = 0;
        }
        vt_throw(vt_async_cancellation_new());
    } else if (!EG(exception)) {
        zend_throw_unwind_exit(); /* It has ignored its cancellation, and a thread cannot be killed. */
    }
}

static void interrupt_waiting_tasks(void)
{
    running_task *running;
    ZEND_HASH_FOREACH_PTR(&self->running, running)
        if (awaits_cancellation(running->task)) {
            tell_waiting_task(running);
            if (running->is_told) {
                running->task->fiber = 0;
            }
        }
    ZEND_HASH_FOREACH_END();
}

static void end_if_dismissed(void)
{
    uint64_t state = vt_lock_peek(&self->worker->state);
    if (self->main &&
        (state == VT_WORKER_ABANDONED || (state == VT_WORKER_RETIRING && !zend_hash_num_elements(&self->running)))) {
        vt_wake(self->main, NULL);
    }
}

static void pull(vt_job *job);
static const vt_job_type pull_job = {.run = pull, .name = "an async task"};

static void pull_soon(void)
{
    if (!self->will_pull && vt_lock_peek(&self->pool->queued) > 0) {
        self->will_pull = true;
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

static void call_task(vt_task *task, const vt_template *template)
{
    zval result;
    ZVAL_UNDEF(&result);
    if (template) {
        task->fiber = (uintptr_t)EG(active_fiber);
        if (!awaits_cancellation(task)) {
            vt_task_call(task, template, &result);
        }
        exit_if_forked();
        task->fiber = 0;
    }
    if (!EG(exception) && zend_atomic_bool_load_ex(&EG(vm_interrupt))) {
        vt_poll_interrupt(); /* Running out of memory can be reported late, and must not hit the next task. */
    }
    if (self->had_fatal_error) {
        zend_bailout(); /* Newer engines unwind from memory_limit as from exit(), but cannot carry on after it. */
    }
    vt_task_conclude(self->pool, task, &result);
}

static void run_task(vt_task *task)
{
    zend_ulong key = key_of(EG(active_fiber));
    running_task *running = emalloc(sizeof(*running));
    *running = (running_task){.task = task, .number = ++self->started};
    vt_list_init(&running->children);
    zend_hash_index_add_new_ptr(&self->running, key, running);

    /* Until this is done no other task starts, in case an autoloader suspends. */
    bool is_stale = self->request && task->request != self->request && vt_sources_changed(&self->sources);
    self->request = task->request;
    vt_template template;
    vt_link_result linked = is_stale ? VT_LINK_CONFLICT : vt_task_link(task, &template);
    if (linked == VT_LINK_CONFLICT || vt_linker_full()) {
        vt_task_queue_set_state(self->pool, self->worker, VT_WORKER_RETIRING);
    }
    self->will_pull = false;
    if (linked == VT_LINK_CONFLICT) {
        vt_task_queue_put_back(self->pool, task);
    } else {
        pull_soon();
        call_task(task, linked == VT_LINKED ? &template : NULL);
    }

    zend_hash_index_del(&self->running, key);
    vt_promises_cancel(&running->children);
    efree(running);
    if (!zend_hash_num_elements(&self->running)) {
        vt_promises_cancel(&self->orphans);
    }
}

static void resume_pulling(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    vt_watch_cancel(&self->pause);
    self->burst = 0;
    self->will_pull = false;
    pull_soon();
}

static const vt_job_type resume_job = {.run = resume_pulling, .name = "an async worker"};

static void pull(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    if (!vt_in_worker()) {
        return;
    }
    if (self->burst++ >= (zend_hash_num_elements(&self->running) ? 1 : LONGEST_BURST)) {
        vt_watch_timer(&self->pause, 0, false, &resume_job, NULL);
        return;
    }
    vt_task *task = vt_task_queue_take(self->pool, self->worker);
    if (!task) {
        self->will_pull = false;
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
        end_if_dismissed();
    }
}

static void on_notification(void)
{
    if (!vt_in_worker() || !self->main) {
        return;
    }
    if (atomic_load(&self->worker->has_cancellations)) {
        atomic_store(&self->worker->has_cancellations, false);
        interrupt_waiting_tasks();
    }
    self->burst = self->will_pull ? self->burst : 0;
    pull_soon();
    end_if_dismissed();
}

static void note_fatal_error(int type, zend_string *file, uint32_t line, zend_string *message)
{
    if (!(type & E_FATAL_ERRORS) || !vt_in_worker() || self->had_fatal_error) {
        return;
    }
    const running_task *running = current_task();
    self->culprit = running ? running->task : NULL;
    snprintf(self->worker->last_words, sizeof(self->worker->last_words), "%s in %s on line %u", ZSTR_VAL(message),
             file ? ZSTR_VAL(file) : "Unknown", line);
    if (type == E_ERROR || type == E_COMPILE_ERROR) {
        self->had_fatal_error = true;
        PG(display_errors) = 0; /* It is reported to whoever awaits, and the worker is about to end. */
    }
}

static void note_exception(void)
{
    char *words = self->worker->last_words;
    zend_object *exception = vt_catch();
    self->culprit = NULL;
    if (!exception) {
        zend_clear_exception();
        strlcpy(words, "exit() was called", sizeof(self->worker->last_words));
        return;
    }
    zend_string *message = vt_exception_message(exception);
    snprintf(words, sizeof(self->worker->last_words), "Uncaught %s: %s", ZSTR_VAL(exception->ce->name),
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
    zval_ptr_dtor(&driver);
}

static void serve(void)
{
    use_native_driver();
    const char *bootstrap = INI_STR("voltaic.worker_bootstrap");
    if (bootstrap && *bootstrap) {
        zend_string *path = zend_string_init(bootstrap, strlen(bootstrap), false);
        vt_require_once(path, &EG(symbol_table));
        zend_string_release(path);
    }
    if (EG(exception) || !vt_notifier_watch_retain() || !(self->main = vt_wait_begin("tasks", NULL))) {
        return;
    }
    vt_task_queue_set_state(self->pool, self->worker, VT_WORKER_READY);
    self->worker->has_started = true;
    vt_waiter *waiter = self->main;
    vt_wait_park(waiter, NULL);
    exit_if_forked();
    self->main = NULL;
    vt_wait_end(waiter);
    vt_watch_cancel(&self->pause);
    vt_notifier_watch_release();
}

/* Exceptions need a frame to be thrown in. */
static ZEND_NAMED_FUNCTION(serve_in_frame)
{
    serve();
    if (self->had_fatal_error) {
        zend_bailout();
    }
    if (EG(exception)) {
        note_exception();
    }
}

static void fail_remaining_tasks(void)
{
    const char *words = self->worker->last_words;
    vt_task_queue_set_state(self->pool, self->worker, VT_WORKER_ABANDONED);
    if (self->culprit) {
        vt_task_queue_finish(self->pool, self->culprit, VT_TASK_FAILED, vt_failure_create("Error", words));
    }
    char message[sizeof(self->worker->last_words) + 32];
    snprintf(message, sizeof(message), "its worker ended: %s", words);
    vt_task_queue_abandon(self->pool, self->worker, message);
}

void vt_worker_run(vt_task_queue *pool, vt_worker *worker)
{
    vt_interrupt_thread sentry;
    int error = vt_interrupt_thread_start(&sentry, worker);
    if (error) {
        strlcpy(worker->last_words, strerror(error), sizeof(worker->last_words));
        return;
    }
    /* It outlives this call: tasks that are still parked unwind as the request ends. */
    self = ecalloc(1, sizeof(*self));
    *self = (worker_state){.pool = pool, .worker = worker, .generation = vt_arena.generation};
    zend_hash_init(&self->running, 0, NULL, NULL, false);
    zend_hash_real_init_mixed(&self->running);
    vt_list_init(&self->orphans);
    vt_sources_init(&self->sources);
    vt_future_task_hooks = &task_hooks;
    vt_environment_prepare(pool);

    zend_function frame = {.internal_function = {.type = ZEND_INTERNAL_FUNCTION, .handler = serve_in_frame}};
    frame.common.function_name = frame_name;
    zend_try
    {
        zend_call_known_function(&frame, NULL, NULL, NULL, 0, NULL, NULL);
    }
    zend_end_try();
    exit_if_forked();
    self->main = NULL;
    self->will_pull = true;
    fail_remaining_tasks();
    vt_interrupt_thread_stop(&sentry);
    php_free_shutdown_functions();
}

void vt_worker_deactivate(void)
{
    if (self) {
        vt_future_task_hooks = NULL;
        zend_hash_destroy(&self->running);
        efree(self);
        self = NULL;
    }
}

static ZEND_NAMED_FUNCTION(guard_fiber_suspend)
{
    if (UNEXPECTED(self) && current_task()) {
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
    next_interrupt_function = vt_interrupt_hook(interrupt_computing_task);
    fiber_suspend = vt_function_hook(&zend_ce_fiber->function_table, "suspend", guard_fiber_suspend);
}
