#include "ext/engine/own_frames.h"

#include "ext/engine/call.h"
#include "ext/engine/engine.h"

/* It has a name for the same reason as a coroutine's bottom frame. */
static zend_function lenient = {.type = ZEND_INTERNAL_FUNCTION};

void vt_own_frames_startup(void)
{
    lenient.common.function_name = zend_string_init_interned(ZEND_STRL("{task}"), true);
}

void vt_call_as_function(zend_string *name, zif_handler body)
{
    zend_function function = {.internal_function = {.type = ZEND_INTERNAL_FUNCTION, .handler = body}};
    function.common.function_name = name;
    zend_call_known_function(&function, NULL, NULL, NULL, 0, NULL, NULL);
}

void vt_call_leniently(zend_object *closure, zval *packed, zval *result)
{
    zend_execute_data caller = {.func = &lenient, .prev_execute_data = EG(current_execute_data)};
    EG(current_execute_data) = &caller;
    vt_call_packed(closure, packed, result);
    EG(current_execute_data) = caller.prev_execute_data;
}
