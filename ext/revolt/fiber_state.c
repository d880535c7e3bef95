#include "ext/revolt/fiber_state.h"

#include "ext/revolt/revolt.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/suspension.h"

#include <zend_weakrefs.h>

ZEND_TLS vt_fiber_state main_state;
ZEND_TLS HashTable *user_states; /* Weakly keyed by fiber. */

void vt_fiber_state_init(vt_fiber_state *state, zend_fiber *fiber, bool is_runner)
{
    state->fiber = fiber;
    state->is_runner = is_runner;
    vt_list_init(&state->suspensions);
    vt_list_init(&state->locals);
}

void vt_fiber_state_report(vt_fiber_state *state, zend_get_gc_buffer *buffer)
{
    VT_LIST_FOREACH (node, &state->suspensions) {
        vt_suspension *suspension = VT_CONTAINER(node, vt_suspension, fiber_node);
        if (suspension->pinned) {
            vt_report_object(buffer, &suspension->std);
        }
    }
    vt_locals_report(state, buffer);
}

void vt_fiber_state_free(vt_fiber_state *state)
{
    while (!vt_list_empty(&state->suspensions)) {
        vt_suspension_detach(VT_CONTAINER(state->suspensions.next, vt_suspension, fiber_node));
    }
    vt_locals_clear(state);
}

static void free_user_state(zval *entry)
{
    vt_fiber_state_free(Z_PTR_P(entry));
    efree(Z_PTR_P(entry));
}

static zend_never_inline vt_fiber_state *user_state(zend_fiber *fiber, bool create)
{
    vt_fiber_state *state =
        user_states ? zend_hash_index_find_ptr(user_states, zend_object_to_weakref_key(&fiber->std)) : NULL;
    if (state || !create) {
        return state;
    }
    if (!user_states) {
        user_states = zend_new_array(0);
        user_states->pDestructor = free_user_state;
    }
    state = emalloc(sizeof(vt_fiber_state));
    vt_fiber_state_init(state, fiber, false);
    return zend_weakrefs_hash_add_ptr(user_states, &fiber->std, state);
}

vt_fiber_state *vt_fiber_state_of(zend_fiber *fiber, bool create)
{
    if (fiber) {
        vt_runner *runner = vt_as_runner(fiber);
        return EXPECTED(runner) ? &runner->state : user_state(fiber, create);
    }
    if (UNEXPECTED(!main_state.locals.next)) {
        vt_fiber_state_init(&main_state, NULL, false);
    }
    return &main_state;
}

/* Every fiber has been freed, and has taken its entry with it. */
void vt_fiber_states_after_request(void)
{
    if (user_states) {
        user_states->pDestructor = NULL;
        zend_hash_destroy(user_states);
        FREE_HASHTABLE(user_states);
        user_states = NULL;
    }
    main_state = (vt_fiber_state){0};
}
