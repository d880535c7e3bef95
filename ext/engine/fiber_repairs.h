/* Repairs to faults in how the engine collects and destroys fibers, which abandoned coroutines run into. */
#ifndef VOLTAIC_ENGINE_FIBER_REPAIRS_H
#define VOLTAIC_ENGINE_FIBER_REPAIRS_H

#include "ext/compat.h"

void vt_fiber_repairs_startup(void);

/* Changes the engine's own HANDLERS for Fiber, since users' fibers wait in our methods too. */
void vt_fiber_repair_handlers(zend_object_handlers *handlers);

#endif
