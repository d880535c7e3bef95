/* Calls from C that need a frame of their own on PHP's stack. */
#ifndef VOLTAIC_ENGINE_OWN_FRAMES_H
#define VOLTAIC_ENGINE_OWN_FRAMES_H

#include "ext/compat.h"

/* Runs BODY as a built-in function called NAME, which is permanent. With no frame at all, an exception is fatal. */
void vt_call_as_function(zend_string *name, zif_handler body);

/* vt_call_packed() for a task, with the arguments coerced as they are without strict_types. */
void vt_call_leniently(zend_object *closure, zval *packed, zval *result);

#endif
