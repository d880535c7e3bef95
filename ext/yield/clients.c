#include "ext/yield/clients.h"

#include "ext/engine/call_stack.h"
#include "ext/yield/turns.h"

void vt_guard_run_alone(const vt_guard *guard, const char *remedy, INTERNAL_FUNCTION_PARAMETERS)
{
    if (!vt_turns_any_in_use(guard->kind)) {
        guard->original(execute_data, return_value);
        return;
    }
    zend_string *name = vt_frame_name(execute_data);
    zend_throw_error(NULL, "%s() may need a connection that another coroutine is using: %s", ZSTR_VAL(name), remedy);
    zend_string_release(name);
}

vt_turn_key vt_persistent_key(zend_string *name, unsigned index)
{
    const zend_resource *stored = index ? zend_hash_find_ptr(&EG(persistent_list), name) : NULL;
    vt_turn_key key = stored ? (vt_turn_key)stored->ptr : index ? 0 : vt_name_key(ZSTR_VAL(name), ZSTR_LEN(name));
    zend_string_release(name);
    return key;
}
