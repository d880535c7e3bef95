/* foreach over a result, which fetches rows without calling any method. */
#ifndef VOLTAIC_YIELD_ITERATION_H
#define VOLTAIC_YIELD_ITERATION_H

#include "ext/yield/blocking_call.h"

/* At startup: makes each step over an object of CLASS, which may be NULL, a call of KIND. */
void vt_guard_iteration(zend_class_entry *class, const vt_call_kind *kind, unsigned flags);

#endif
