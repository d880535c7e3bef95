#ifndef VOLTAIC_REVOLT_CALLBACK_H
#define VOLTAIC_REVOLT_CALLBACK_H

#include "ext/revolt/job.h"

/* A Closure that runs JOB the first time that it is called. Takes over the job's references. */
void vt_job_closure_once(zval *closure, const vt_job *job);

#endif
