#include "ext/inspect/position.h"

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
