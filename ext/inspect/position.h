/* Where a coroutine came from and where it is. A NULL fiber means {main}. Sites here borrow their file names. */
#ifndef VOLTAIC_INSPECT_POSITION_H
#define VOLTAIC_INSPECT_POSITION_H

#include "ext/amp/coroutine_id.h"
#include "ext/engine/fiber_frames.h"

/* The line that made its future, or else the one on which its function is defined. */
vt_site vt_coroutine_origin(zend_fiber *fiber);

#endif
