#include "ext/revolt/job.h"

#include "ext/engine/call.h"

static void call_closure(vt_job *job)
{
    vt_call_packed(job->subject, &job->value, NULL);
}

const vt_job_type vt_call_job = {.run = call_closure, .name = "{closure}"};
