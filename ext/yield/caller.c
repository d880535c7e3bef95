#include "ext/yield/caller.h"

#include "ext/yield/address_table.h"

ZEND_TLS HashTable *callers; /* By fiber. */
ZEND_TLS vt_caller *latest;  /* Spares most look-ups. */

vt_caller *vt_caller_find(const zend_fiber *fiber)
{
    if (!latest || latest->fiber != fiber) {
        latest = vt_address_find(callers, (uintptr_t)fiber);
    }
    return latest;
}

vt_caller *vt_caller_get(void)
{
    if (!vt_caller_find(EG(active_fiber))) {
        vt_caller *caller = emalloc(sizeof(vt_caller));
        *caller = (vt_caller){.fiber = EG(active_fiber)};
        vt_list_init(&caller->turns);
        vt_list_init(&caller->review_node);
        vt_address_add(&callers, (uintptr_t)caller->fiber, caller);
        latest = caller;
    }
    return latest;
}

void vt_caller_release(vt_caller *caller)
{
    if (caller->call || caller->scope.yields || caller->scope.is_atomic || !vt_list_empty(&caller->turns)) {
        return;
    }
    vt_list_remove(&caller->review_node);
    vt_address_remove(callers, (uintptr_t)caller->fiber);
    latest = NULL;
    efree(caller);
}

void vt_callers_free(void (*abandon)(vt_caller *caller))
{
    if (callers) {
        vt_caller *caller;
        ZEND_HASH_FOREACH_PTR(callers, caller)
            abandon(caller);
            efree(caller);
        ZEND_HASH_FOREACH_END();
    }
    vt_address_table_free(&callers);
    latest = NULL;
}
