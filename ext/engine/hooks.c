#include "ext/engine/hooks.h"

void vt_poll_interrupt(void)
{
    if (EXPECTED(!zend_atomic_bool_load_ex(&EG(vm_interrupt)))) {
        return;
    }
    zend_atomic_bool_store_ex(&EG(vm_interrupt), false);
    if (zend_atomic_bool_load_ex(&EG(timed_out))) {
        zend_timeout();
    } else if (ZEND_HAS_OOM()) {
        zend_handle_delayed_oom();
    } else if (zend_interrupt_function) {
        zend_interrupt_function(EG(current_execute_data));
    }
}

zif_handler vt_function_hook(HashTable *functions, const char *name, zif_handler handler)
{
    zend_internal_function *function = zend_hash_str_find_ptr(functions, name, strlen(name));
    if (!function) {
        return NULL;
    }
    zif_handler previous = function->handler;
    function->handler = handler;
    return previous;
}

vt_interrupt_handler vt_interrupt_hook(vt_interrupt_handler handler)
{
    vt_interrupt_handler previous = zend_interrupt_function;
    zend_interrupt_function = handler;
    return previous;
}
