/* Who runs the loop.
 *
 * There is no loop fiber. Jobs run on runners, which are pooled coroutines, and one runner at a time is in charge: it
 * takes jobs and ticks. When its job waits, it puts another runner in charge with a single switch. {main} resumes the
 * first runner, and continues when the loop ends or something wakes it: see main_wakeup.h.
 *
 * A runner's one counted reference moves with it: the driver's idle list has it, then vt_driver_run() while the runner
 * is in charge. While its job waits, the Suspension has one instead, which passes to the job that resumes it. */
#ifndef VOLTAIC_REVOLT_SCHEDULER_H
#define VOLTAIC_REVOLT_SCHEDULER_H

#include "ext/engine/coroutine.h"
#include "ext/revolt/driver.h"
#include "ext/revolt/fiber_state.h"

typedef struct vt_runner {
    vt_coroutine coroutine;
    vt_driver *driver; /* Owned. */
    vt_job job;        /* The one that it is running; the type is NULL between jobs. */
    vt_fiber_state state;
    vt_list idle_node;
    bool has_waited; /* During this job. */
} vt_runner;

extern zend_object_handlers vt_runner_handlers;

static zend_always_inline vt_runner *vt_as_runner(zend_fiber *fiber)
{
    return fiber->std.handlers == &vt_runner_handlers ? (vt_runner *)fiber : NULL;
}

/* The running fiber, if it is in charge of its driver's loop. */
static zend_always_inline vt_runner *vt_runner_in_charge(void)
{
    vt_runner *runner = EG(active_fiber) ? vt_as_runner(EG(active_fiber)) : NULL;
    return runner && runner->driver->in_charge == runner ? runner : NULL;
}

/* Resumes the subject, a fiber, with the value, or throws the value there if its Z_EXTRA is true. */
extern const vt_job_type vt_resume_job;

/* Runs the loop from {main} until it ends or wakes {main}. May leave an exception instead. If the loop runs out of work
 * while {main} waits, DEADLOCK, which may be NULL, gets an explanation for the caller to release. */
void vt_driver_run(vt_driver *driver, zend_string **deadlock);

/* Suspends the running fiber, to which the caller has taken a reference. Leaves an exception or sets RESULT. */
void vt_park(zend_fiber *fiber, zval *result);

void vt_release_idle_runners(vt_driver *driver, uint32_t keep);

/* runner.c. Returns NULL after an exception. */
vt_runner *vt_runner_new(vt_driver *driver, void (*body)(vt_coroutine *));

#endif
