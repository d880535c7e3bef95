/* The exceptions of OxPHP\Shared. */
#ifndef VOLTAIC_SHARED_ERRORS_H
#define VOLTAIC_SHARED_ERRORS_H

#include "ext/compat.h"

extern zend_class_entry *vt_shared_exception_ce, *vt_stale_handle_ce, *vt_shared_type_ce, *vt_cycle_ce, *vt_capacity_ce,
    *vt_value_too_large_ce, *vt_poisoned_ce, *vt_uninitialized_ce, *vt_invalid_ordering_ce, *vt_corrupted_mutex_ce,
    *vt_operation_timeout_ce, *vt_contention_ce;

/* Registers Shareable too. */
void vt_shared_errors_startup(void);

/* Throws with the running method's name first: "Map::set: ...". An exception that is pending stays instead. */
ZEND_COLD void vt_shared_throw(zend_class_entry *class, const char *format, ...) ZEND_ATTRIBUTE_FORMAT(printf, 2, 3);

/* After an allocation or vt_shared_fits() has failed: errno tells the limit from a full arena. */
ZEND_COLD void vt_shared_throw_exhausted(void);
ZEND_COLD void vt_shared_throw_deadlock(const char *why);

#endif
