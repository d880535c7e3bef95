#include "ext/revolt/scheduler.h"

#include "ext/engine/call.h"
#include "ext/engine/stacks.h"
#include "ext/revolt/activity.h"
#include "ext/revolt/loop.h"
#include "ext/revolt/main_wakeup.h"
#include "ext/revolt/suspension.h"
#include "ext/revolt/watchers.h"

#define MAX_IDLE_RUNNERS 256

static void run_jobs(vt_coroutine *coroutine);

static zend_always_inline zend_fiber *fiber_of(vt_runner *runner)
{
    return &runner->coroutine.fiber;
}

/* The Z_EXTRA of a vt_resume_job's value. */
static zend_always_inline bool throws_value(const vt_job *job)
{
    ZEND_ASSERT(job->type == &vt_resume_job && Z_EXTRA(job->value) <= 1 && "Z_EXTRA is a flag in this job");
    ZEND_ASSERT((!Z_EXTRA(job->value) || Z_TYPE(job->value) == IS_OBJECT) && "Only an object can be thrown");
    return Z_EXTRA(job->value);
}

/* For a fiber that cannot simply be put in charge: it runs inside ours, and comes back when it waits or ends. */
static void resume_nested(vt_job *job)
{
    zend_fiber *fiber = (zend_fiber *)job->subject;
    if (vt_fiber_has_ended(fiber)) {
        return;
    }
    if (!vt_fiber_is_suspended(fiber)) {
        zend_throw_error(vt_fiber_error_class, "Cannot resume a fiber that is not suspended");
        return;
    }
    Z_TRY_ADDREF(job->value);
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, &job->value, throws_value(job));
    vt_fiber_resume(fiber, &transfer);
    vt_transfer_receive(&transfer, NULL);
}

const vt_job_type vt_resume_job = {.run = resume_nested, .name = "Revolt\\EventLoop\\Suspension::resume"};

static zend_always_inline void finish_job(vt_runner *runner)
{
    vt_turn_end();
    if (UNEXPECTED(EG(exception))) {
        if (vt_job_owners) {
            vt_job_owners->job_threw();
        }
        vt_report_exception(runner);
    }
    if (UNEXPECTED(!vt_list_empty(&runner->state.locals))) {
        vt_locals_clear(&runner->state);
    }
    vt_job_release(&runner->job);
    runner->job.type = NULL;
}

/* After a task that waited, the originals' fiber ends. Reuse ours only if no PHP code still refers to it, and detach
 * any Suspension that PHP code has seen. */
static zend_never_inline bool try_to_reuse(vt_runner *runner)
{
    runner->has_waited = false;
    const zend_object *fiber = &fiber_of(runner)->std;
    if (GC_REFCOUNT(fiber) > 1 || (GC_FLAGS(fiber) & IS_OBJ_WEAKLY_REFERENCED) ||
        !vt_coroutine_stack_fits(&runner->coroutine)) {
        return false;
    }
    for (vt_list *node = runner->state.suspensions.next, *next; node != &runner->state.suspensions; node = next) {
        next = node->next;
        vt_suspension *suspension = VT_CONTAINER(node, vt_suspension, fiber_node);
        if (!suspension->pinned || GC_REFCOUNT(&suspension->std) > 1 || suspension->pending) {
            vt_suspension_detach(suspension);
        }
    }
    return true;
}

static zend_always_inline vt_runner *take_idle(vt_driver *driver)
{
    ZEND_ASSERT(driver->idle_count && "An idle runner is made before anyone steps down");
    vt_runner *runner = VT_CONTAINER(driver->idle_runners.prev, vt_runner, idle_node);
    vt_list_remove(&runner->idle_node);
    driver->idle_count--;
    return runner;
}

static zend_always_inline void add_idle(vt_driver *driver, vt_runner *runner)
{
    ZEND_ASSERT(!vt_list_linked(&runner->idle_node) && !runner->job.type && "A runner idles once, between jobs");
    vt_list_append(&driver->idle_runners, &runner->idle_node);
    driver->idle_count++;
}

/* An idle runner ends if anyone but its driver wakes it: a user, or the engine at shutdown. */
static zend_always_inline bool has_usable_idle(const vt_driver *driver)
{
    if (!driver->idle_count) {
        return false;
    }
    const vt_coroutine *idle = &VT_CONTAINER(driver->idle_runners.prev, vt_runner, idle_node)->coroutine;
    return (vt_fiber_is_suspended(&idle->fiber) || vt_fiber_is_new(&idle->fiber)) && vt_coroutine_stack_fits(idle);
}

static zend_never_inline bool replenish_idle(vt_driver *driver)
{
    while (driver->idle_count && !has_usable_idle(driver)) {
        vt_release_object(&fiber_of(take_idle(driver))->std);
    }
    vt_runner *runner = driver->idle_count || EG(exception) ? NULL : vt_runner_new(driver, run_jobs);
    if (runner) {
        add_idle(driver, runner);
    }
    return !EG(exception);
}

void vt_release_idle_runners(vt_driver *driver, uint32_t keep)
{
    while (driver->idle_count > keep) {
        vt_runner *oldest = VT_CONTAINER(vt_list_shift(&driver->idle_runners), vt_runner, idle_node);
        driver->idle_count--;
        vt_release_object(&fiber_of(oldest)->std);
    }
}

/* The runner that the oldest microtask resumes, if that is what it does. */
static zend_always_inline vt_runner *next_to_resume(const vt_driver *driver)
{
    if (!vt_microtasks_count(&driver->microtasks)) {
        return NULL;
    }
    const vt_job *job = driver->microtasks.first;
    vt_runner *runner = job->type == &vt_resume_job ? vt_as_runner((zend_fiber *)job->subject) : NULL;
    return runner && runner->driver == driver && vt_fiber_is_suspended(fiber_of(runner)) ? runner : NULL;
}

/* Puts in charge the runner that is next to resume, or else an idle one, and prepares the message for it. */
static zend_always_inline zend_fiber *put_next_in_charge(vt_driver *driver, zend_fiber_transfer *transfer)
{
    vt_runner *runner = vt_held_expired(&driver->held) ? NULL : next_to_resume(driver);
    if (runner) {
        vt_job *job = vt_microtasks_take(&driver->microtasks);
        vt_held_enter(&driver->held, &job->value);
        vt_transfer_init(transfer, &job->value, throws_value(job));
    } else {
        runner = take_idle(driver);
        vt_transfer_init(transfer, NULL, false);
    }
    ZEND_ASSERT(runner != driver->in_charge && runner->driver == driver && "Another of this driver's takes over");
    driver->in_charge = runner;
    return fiber_of(runner);
}

/* Gives up being in charge, to the next runner or else to {main}. */
static zend_always_inline void step_down(vt_runner *runner, bool to_main, zval *result)
{
    ZEND_ASSERT(runner == vt_runner_in_charge() && runner->driver->in_run && "Only the runner in charge steps down");
    zend_fiber_transfer transfer;
    zend_fiber *successor = NULL;
    if (to_main) {
        vt_transfer_init(&transfer, NULL, false);
        runner->driver->in_charge = NULL;
    } else {
        successor = put_next_in_charge(runner->driver, &transfer);
    }
    vt_fiber_suspend(fiber_of(runner), successor, &transfer);
    vt_transfer_receive(&transfer, result);
}

/* Idles until it is in charge again. Returns false if the runner must end instead. */
static zend_always_inline bool idle(vt_runner *runner, bool to_main)
{
    vt_driver *driver = runner->driver;
    if (driver->in_charge != runner || driver->idle_count >= MAX_IDLE_RUNNERS) {
        return false;
    }
    add_idle(driver, runner);
    step_down(runner, to_main, NULL);
    return driver->in_charge == runner;
}

/* Returns false if the runner must end: a destructor has thrown, or has waited and left another in charge. */
static zend_never_inline bool release_expired(vt_runner *runner)
{
    vt_driver *driver = runner->driver;
    while (vt_held_expired(&driver->held) && !EG(exception)) {
        vt_held_release_last(&driver->held);
    }
    return !EG(exception) && driver->in_charge == runner;
}

/* Where the originals' nested fibers would all return, dropping their values. Returns false if the runner must end. */
static zend_always_inline bool release_all_held(vt_runner *runner)
{
    if (runner->driver->in_charge != runner) {
        return false;
    }
    runner->driver->held.depth = 0;
    return !vt_held_expired(&runner->driver->held) || release_expired(runner);
}

/* Lets {main} continue, if it has been asked to. Returns false if the runner must end. */
static zend_always_inline bool yield_to_main(vt_runner *runner)
{
    return !runner->driver->main_wakeup || (release_all_held(runner) && idle(runner, true));
}

/* Ticks, or ends the loop. Returns false if the runner must end. */
static zend_always_inline bool advance(vt_runner *runner)
{
    vt_driver *driver = runner->driver;
    if (EG(exception) || !release_all_held(runner)) {
        return false;
    }
    if (vt_microtasks_count(&driver->microtasks)) {
        return true;
    }
    if (driver->stopped || (!driver->main_wakeup && !driver->keeping_alive)) {
        driver->running = false;
    }
    if (!driver->running || driver->main_wakeup) {
        return idle(runner, true);
    }
    ZEND_ASSERT(runner == vt_runner_in_charge() && "Only the runner in charge ticks");
    vt_tick(driver);
    return !EG(exception);
}

/* A runner's body. One that a user has resumed by hand is not in charge: it takes what jobs there are, and ends. */
static __attribute__((hot)) void run_jobs(vt_coroutine *coroutine)
{
    vt_runner *runner = (vt_runner *)coroutine;
    vt_driver *driver = runner->driver;
    for (;;) {
        vt_watcher *watcher;
        int reporting_level;
        if (UNEXPECTED(vt_held_expired(&driver->held))) {
            if (!release_expired(runner) || !yield_to_main(runner)) {
                return;
            }
            continue;
        }
        if (vt_microtasks_count(&driver->microtasks)) {
            if (next_to_resume(driver) && driver->in_charge == runner) {
                if (!idle(runner, false)) {
                    return;
                }
                continue;
            }
            vt_job_move(&runner->job, vt_microtasks_take(&driver->microtasks));
            vt_job_begin(&runner->job);
            reporting_level = vt_task_begin();
            if (runner->job.type == &vt_call_job) { /* The commonest kind is spared a call. */
                vt_call_packed(runner->job.subject, &runner->job.value, NULL);
            } else {
                runner->job.type->run(&runner->job);
            }
        } else if ((watcher = vt_watchers_take_due(driver))) {
            reporting_level = vt_task_begin();
            vt_watcher_fire(driver, watcher, &runner->job);
        } else if (advance(runner)) {
            continue;
        } else {
            return;
        }

        if (UNEXPECTED(EG(error_reporting) != reporting_level)) {
            vt_task_forget_level(reporting_level);
        }
        finish_job(runner);
        if (UNEXPECTED(EG(exception) || vt_fiber_is_closing(&coroutine->fiber)) ||
            (runner->has_waited && !try_to_reuse(runner)) || !yield_to_main(runner)) {
            return;
        }
    }
}

bool vt_prepare_to_park(void)
{
    vt_runner *runner = vt_runner_in_charge();
    if (runner) {
        vt_held_release_quietly(&runner->driver->held);
    }
    if (EG(active_fiber)) {
        /* Parking may make the fiber garbage without lowering any count, so tell the collector to check it. */
        gc_check_possible_root((zend_refcounted *)EG(active_fiber));
    }
    return (!runner || has_usable_idle(runner->driver) || replenish_idle(runner->driver)) && !EG(exception);
}

void vt_park(zend_fiber *fiber, zval *result)
{
    vt_runner *runner = vt_as_runner(fiber);
    if (runner) {
        runner->has_waited = true;
    }
    if (EXPECTED(runner && runner->driver->in_charge == runner)) {
        ZEND_ASSERT(GC_REFCOUNT(&fiber->std) > 1 && "The caller's reference keeps a parked runner alive");
        GC_DELREF(&fiber->std); /* vt_driver_run()'s reference. */
        vt_held_leave(&runner->driver->held);
        step_down(runner, runner->driver->main_wakeup && !vt_held_expired(&runner->driver->held), result);
        return;
    }
    zend_fiber_transfer transfer;
    vt_transfer_init(&transfer, NULL, false);
    vt_fiber_suspend(fiber, NULL, &transfer);
    vt_transfer_receive(&transfer, result);
}

/* Control comes back here when a runner steps down for {main}, ends, or is suspended by Fiber::suspend(). */
static void run_from_main(vt_driver *driver)
{
    if (!driver->running) {
        vt_turn_end();
        driver->running = true;
        driver->stopped = false;
        vt_activity.busy_since = vt_now();
    }
    do {
        if (!has_usable_idle(driver) && !replenish_idle(driver)) {
            break;
        }
        ZEND_ASSERT(!driver->in_charge && "No runner is in charge while {main} runs");
        zend_fiber_transfer transfer;
        vt_fiber_resume(put_next_in_charge(driver, &transfer), &transfer);
        vt_runner *last = driver->in_charge;
        driver->in_charge = NULL;
        vt_transfer_receive(&transfer, NULL);
        if (last) {
            bool ran_to_its_end = vt_fiber_has_ended(fiber_of(last)) && last->coroutine.body == run_jobs;
            if (!ran_to_its_end) {
                vt_held_leave(&driver->held);
            }
            vt_release_object(&fiber_of(last)->std);
        }
    } while (driver->running && !driver->main_wakeup && !EG(exception));

    for (driver->held.depth = 0; UNEXPECTED(driver->held.count);) {
        vt_held_release_last(&driver->held);
    }
    if (!driver->running) {
        vt_activity_mark(driver, vt_now());
    }
}

static void run_catching_bailout(vt_driver *driver)
{
    driver->in_run = true;
    vt_stacks_expect_reviews(true);
    zend_try
    {
        run_from_main(driver);
    }
    zend_catch
    {
        /* Shutdown functions may still use the loop after a fatal error. */
        driver->in_run = driver->running = false;
        driver->in_charge = NULL;
        vt_suspension_kill_main(driver);
        zend_bailout();
    }
    zend_end_try();
    driver->in_run = false;
    vt_stacks_expect_reviews(false);
}

void vt_driver_run(vt_driver *driver, zend_string **deadlock)
{
    if (UNEXPECTED(driver->in_run)) {
        zend_throw_error(NULL, "The event loop is already running");
        return;
    }
    if (!vt_fiber_may_switch()) {
        return;
    }
    /* The finally blocks and destructors of whatever was abandoned may have more work for the loop. */
    do {
        bool has_work = vt_microtasks_count(&driver->microtasks) || driver->keeping_alive;
        run_catching_bailout(driver);
        if (UNEXPECTED(EG(exception))) {
            driver->running = false;
            return;
        }
        /* Explain a deadlock now, before the collector destroys the coroutines that are stuck in it. */
        if (UNEXPECTED(!driver->main_wakeup) && deadlock && (has_work || !*deadlock)) {
            vt_clear_string(deadlock);
            *deadlock = vt_inspector.explain_deadlock(driver);
        }
    } while (!driver->main_wakeup &&
             (gc_collect_cycles() || driver->main_wakeup || vt_microtasks_count(&driver->microtasks)) &&
             !driver->stopped && !EG(exception));
}
