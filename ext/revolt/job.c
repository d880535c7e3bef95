#include "ext/revolt/job.h"

#include "ext/engine/call.h"

TSRM_TLS const vt_owner_hooks *vt_job_owners;

static void call_closure(vt_job *job)
{
    ZEND_ASSERT((Z_EXTRA(job->value) == VT_ARGUMENTS_INLINE || Z_TYPE(job->value) == IS_ARRAY) &&
                "Z_EXTRA says how the arguments are packed");
    vt_call_packed(job->subject, &job->value, NULL);
}

const vt_job_type vt_call_job = {.run = call_closure, .name = "{closure}"};
