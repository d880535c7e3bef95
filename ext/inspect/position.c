#include "ext/inspect/position.h"

#include "ext/revolt/scheduler.h"

vt_future *vt_job_future(const vt_job *job)
{
    return job->subject && job->subject->ce == vt_future_class ? (vt_future *)job->subject : NULL;
}

vt_future *vt_fiber_future(zend_fiber *fiber)
{
    const vt_runner *runner = fiber ? vt_as_runner(fiber) : NULL;
    return runner ? vt_job_future(&runner->job) : NULL;
}

uint32_t vt_coroutine_id(zend_fiber *fiber)
{
    const vt_future *future = vt_fiber_future(fiber);
    return future ? future->std.handle : fiber ? fiber->std.handle : 0;
}

vt_site vt_coroutine_origin(zend_fiber *fiber)
{
    const vt_future *future = vt_fiber_future(fiber);
    if (future && future->site.file) {
        return future->site;
    }
    const vt_runner *runner = fiber ? vt_as_runner(fiber) : NULL;
    vt_site site = vt_fiber_first_function(fiber);
    return site.file ? site : vt_closure_site(runner ? runner->job.subject : NULL);
}
