#include "ext/yield/scope.h"

#include "ext/amp/future.h"
#include "ext/revolt/scheduler.h"

#include <zend_weakrefs.h>

TSRM_TLS bool vt_yields_everywhere;

/* Weakly keyed by the futures whose callbacks were started in a scope: that scope's cancellation, or null. */
ZEND_TLS HashTable *inherited;

vt_scope vt_scope_current(const vt_caller *caller)
{
    if (caller && (caller->scope.yields || caller->scope.is_atomic)) {
        return caller->scope;
    }
    const vt_runner *runner = EG(active_fiber) ? vt_as_runner(EG(active_fiber)) : NULL;
    const zend_object *subject = runner && runner->job.type ? runner->job.subject : NULL;
    const zval *entry =
        inherited && subject ? zend_hash_index_find(inherited, zend_object_to_weakref_key(subject)) : NULL;
    if (entry) {
        return (vt_scope){.yields = true, .cancellation = Z_TYPE_P(entry) == IS_OBJECT ? Z_OBJ_P(entry) : NULL};
    }
    /* A user's own Fiber may belong to a scheduler that does not expect it to suspend. */
    return (vt_scope){.yields = vt_yields_everywhere && (runner || !EG(active_fiber))};
}

static void pass_on(vt_future *future)
{
    vt_scope scope = vt_scope_current(vt_caller_find(EG(active_fiber)));
    if (!scope.yields || (vt_yields_everywhere && !scope.cancellation)) {
        return;
    }
    zval entry;
    if (scope.cancellation) {
        ZVAL_OBJ_COPY(&entry, scope.cancellation);
    } else {
        ZVAL_NULL(&entry);
    }
    if (!inherited) {
        inherited = zend_new_array(0);
        zend_hash_real_init_mixed(inherited);
    }
    zend_weakrefs_hash_add(inherited, &future->std, &entry);
}

vt_scope vt_scope_enter(vt_scope scope)
{
    ZEND_ASSERT((scope.yields || scope.is_atomic) && "all zeros would be no scope");
    vt_caller *caller = vt_caller_get();
    vt_scope outer = caller->scope;
    caller->scope = scope;
    if (scope.yields) {
        vt_future_on_callback = pass_on;
    }
    return outer;
}

void vt_scope_leave(vt_scope outer)
{
    vt_caller *caller = vt_caller_get();
    caller->scope = outer;
    vt_caller_release(caller);
}

void vt_scopes_deactivate(void)
{
    vt_future_on_callback = NULL;
    if (inherited) {
        zval *entry;
        ZEND_HASH_FOREACH_VAL(inherited, entry)
            zval cancellation = *entry;
            ZVAL_NULL(entry);
            vt_clear_value(&cancellation);
        ZEND_HASH_FOREACH_END();
    }
}

/* Every future has been freed, and has taken its entry with it. */
void vt_scopes_after_request(void)
{
    if (inherited) {
        zend_array_destroy(inherited);
        inherited = NULL;
    }
}
