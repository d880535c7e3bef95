/* The classes of OxPHP\Async. */
#ifndef VOLTAIC_OFFLOAD_EXCEPTIONS_H
#define VOLTAIC_OFFLOAD_EXCEPTIONS_H

#include "ext/compat.h"

extern zend_class_entry *vt_async_exception_ce;
extern zend_class_entry *vt_async_timeout_exception_ce;

void vt_async_exceptions_register(void);

/* What a cancelled task is thrown. The caller owns it. */
zend_object *vt_async_cancellation_new(void);

/* What oxphp_async_await_any() throws. ERRORS maps promise ids to Throwables. The arrays are borrowed. */
void vt_async_throw_all_rejected(zval *errors);
void vt_async_throw_any_timed_out(zval *errors, zval *cancelled_ids);

#endif
