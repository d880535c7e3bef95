/* Calling PHP code. */
#ifndef VOLTAIC_ENGINE_CALL_H
#define VOLTAIC_ENGINE_CALL_H

#include "ext/engine/arguments.h"

/* Both call a Closure and hand it the caller's references to its arguments. No exception may be pending. RESULT, which
 * may be NULL, is IS_UNDEF after one. Arguments are checked as strictly as the running frame's function asks. */
void vt_call(zend_object *closure, zval *arguments, uint32_t count, zval *result);
void vt_call_packed(zend_object *closure, zval *packed, zval *result);

/* Also hands over the closure itself, so that nothing is hidden from the collector while the call waits. */
void vt_call_once(zend_object *closure, zval *packed, zval *result);

/* Like vt_call(), with OBJECT, which is of the closure's scope, as $this. Leaves nulls in place of the arguments. */
bool vt_can_call_on(const zend_object *closure);
void vt_call_on(zend_object *object, zend_object *closure, zval *arguments, uint32_t count, zval *result);

/* Passes the running built-in's call on to the method of the same name, which OBJECT is known to have. */
void vt_forward(zend_object *object, INTERNAL_FUNCTION_PARAMETERS);

/* Calls a method that OBJECT is known to have, even while an exception is pending, as a finally block would. Borrows
 * the arguments. RESULT may be NULL. Returns false if the method threw. */
bool vt_call_method(zend_object *object, const char *name, zval *arguments, uint32_t count, zval *result);

/* Closure::fromCallable(). Leaves an exception or sets CLOSURE. */
void vt_closure_from_callable(zval *closure, zval *callable);

#endif
