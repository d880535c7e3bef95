#include "ext/engine/own_frames.h"

#include "ext/engine/call.h"

void vt_call_as_function(zend_string *name, zif_handler body)
{
    zend_function function = {.internal_function = {.type = ZEND_INTERNAL_FUNCTION, .handler = body}};
    function.common.function_name = name;
    zend_call_known_function(&function, NULL, NULL, NULL, 0, NULL, NULL);
}

void vt_call_leniently(zend_object *closure, zval *packed, zval *result)
{
    static zend_function lenient = {.type = ZEND_INTERNAL_FUNCTION};
    zend_execute_data caller = {.func = &lenient, .prev_execute_data = EG(current_execute_data)};
    EG(current_execute_data) = &caller;
    vt_call_packed(closure, packed, result);
    EG(current_execute_data) = caller.prev_execute_data;
}
