/* Cutting short, from another thread, a guarded call that blocks. */
#ifndef VOLTAIC_YIELD_INTERRUPT_H
#define VOLTAIC_YIELD_INTERRUPT_H

#include "ext/compat.h"

/* Activates the guards for the rest of this thread's request, and returns an eventfd that is closed as that ends, or
 * -1. After any thread has written to it, the guarded call that blocks, now or next, calls ASK. That runs no PHP code,
 * and returns NULL to go on waiting, or hands over the exception that the call then throws. */
int vt_blocking_interrupt_enable(zend_object *(*ask)(void));

#endif
