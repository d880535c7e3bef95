/* Reading a fiber's frames. A NULL fiber means {main}. Sites here borrow their file names. */
#ifndef VOLTAIC_ENGINE_FIBER_FRAMES_H
#define VOLTAIC_ENGINE_FIBER_FRAMES_H

#include "ext/engine/fibers.h"
#include "ext/engine/trace.h"

/* The function, built-in or not, in which a suspended FIBER stopped. */
const zend_function *vt_fiber_stopped_in(const zend_fiber *fiber);

/* Where the outermost PHP function that it is running is defined. */
vt_site vt_fiber_first_function(const zend_fiber *fiber);

/* Its own frames, without arguments and without those of whoever resumed it. */
void vt_fiber_trace(zend_fiber *fiber, zval *trace);

/* The line that the running coroutine was on when an interrupt was asked for. IS_LATE says that the engine took long
 * to notice, as it does during a blocking call. */
vt_site vt_interrupted_site(bool is_late);

/* Where the closure is defined, if OBJECT is one and is written in PHP. */
vt_site vt_closure_site(zend_object *object);

#endif
