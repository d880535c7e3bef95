/* Where a coroutine came from and where it is. A NULL fiber means {main}. Sites here borrow their file names. */
#ifndef VOLTAIC_INSPECT_POSITION_H
#define VOLTAIC_INSPECT_POSITION_H

#include "ext/amp/future.h"
#include "ext/engine/fiber_frames.h"

/* The future that JOB is to settle, or NULL. */
vt_future *vt_job_future(const vt_job *job);

/* The same for the job that FIBER is running. */
vt_future *vt_fiber_future(zend_fiber *fiber);

/* The object id of its future if it has one, or else of its fiber; 0 for {main}. */
uint32_t vt_coroutine_id(zend_fiber *fiber);

/* The line that made its future, or else the one on which its function is defined. */
vt_site vt_coroutine_origin(zend_fiber *fiber);

#endif
