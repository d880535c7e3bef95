/* The number by which dumps know a coroutine. A NULL fiber means {main}. */
#ifndef VOLTAIC_AMP_COROUTINE_ID_H
#define VOLTAIC_AMP_COROUTINE_ID_H

#include "ext/amp/future.h"
#include "ext/revolt/scheduler.h"

/* The future that JOB is to settle, or NULL. */
static inline vt_future *vt_job_future(const vt_job *job)
{
    return job->subject && job->subject->ce == vt_future_class ? (vt_future *)job->subject : NULL;
}

/* The same for the job that FIBER is running. */
static inline vt_future *vt_fiber_future(zend_fiber *fiber)
{
    const vt_runner *runner = fiber ? vt_as_runner(fiber) : NULL;
    return runner ? vt_job_future(&runner->job) : NULL;
}

/* The object id of its future if it has one, or else of its fiber; 0 for {main}. */
static inline uint32_t vt_coroutine_id(zend_fiber *fiber)
{
    const vt_future *future = vt_fiber_future(fiber);
    return future ? future->std.handle : fiber ? fiber->std.handle : 0;
}

/* "coroutine #12", or "{main}" for the ID 0. */
static inline void vt_append_coroutine(smart_str *text, uint32_t id)
{
    if (id) {
        smart_str_append_printf(text, "coroutine #%u", id);
    } else {
        smart_str_appends(text, "{main}");
    }
}

#endif
