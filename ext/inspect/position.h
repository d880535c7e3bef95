/* Where a coroutine came from and where it is. A NULL fiber means {main}. Sites here borrow their file names. */
#ifndef VOLTAIC_INSPECT_POSITION_H
#define VOLTAIC_INSPECT_POSITION_H

#include "ext/amp/future.h"

/* The future that JOB is to settle, or NULL. */
vt_future *vt_job_future(const vt_job *job);

/* The same for the job that FIBER is running. */
vt_future *vt_fiber_future(zend_fiber *fiber);

/* The object id of its future if it has one, or else of its fiber; 0 for {main}. */
uint32_t vt_coroutine_id(zend_fiber *fiber);

/* The line that made its future, or else the one on which its function is defined. */
vt_site vt_coroutine_origin(zend_fiber *fiber);

/* Its own frames, without arguments and without those of whoever resumed it. */
void vt_coroutine_trace(zend_fiber *fiber, zval *trace);

/* The line that the running coroutine was on when an interrupt was asked for. IS_LATE says that the engine took long
 * to notice, as it does during a blocking call. */
vt_site vt_interrupted_site(bool is_late);

/* Where the closure is defined, if OBJECT is one and is written in PHP. */
vt_site vt_closure_site(zend_object *object);

#endif
