/* Amp's exceptions. Each function returns a new one, and borrows the objects that it is given. */
#ifndef VOLTAIC_AMP_EXCEPTIONS_H
#define VOLTAIC_AMP_EXCEPTIONS_H

#include "ext/compat.h"

extern zend_class_entry *vt_amp_timeout_exception_class, *vt_signal_exception_class,
    *vt_composite_length_exception_class;

zend_object *vt_composite_exception(zval *reasons);
/* ORIGIN may be NULL. */
zend_object *vt_unhandled_future_error(zend_object *previous, const zend_string *origin);

#endif
