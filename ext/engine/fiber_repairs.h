/* Repairs to faults in how the engine collects and destroys fibers and generators, which coroutines run into. */
#ifndef VOLTAIC_ENGINE_FIBER_REPAIRS_H
#define VOLTAIC_ENGINE_FIBER_REPAIRS_H

#include "ext/compat.h"

void vt_fiber_repairs_startup(void);

/* Changes the engine's own handlers for Generator and Fiber, since users' fibers wait in our methods too. It needs a
 * request. */
void vt_fiber_repair_handlers(void);

#endif
