/* Revolt\EventLoop\FiberLocal. A value lives until either its fiber or its FiberLocal is gone. */
#include "ext/revolt/fiber_state.h"

#include "ext/engine/call.h"
#include "ext/engine/object.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/revolt.h"

#include "ext/revolt/fiber_local_arginfo.h"

typedef struct binding {
    vt_list node; /* In the fiber's state. */
    vt_fiber_state *state;
    struct fiber_local *local;
    zval value; /* Reported by the fiber if it is a runner, and otherwise by the FiberLocal. */
} binding;

typedef struct fiber_local {
    zend_object std;
    zend_object *initializer;
    binding first;     /* Free while it has no state. One fiber at a time thus needs no allocation. */
    HashTable *others; /* By fiber state; NULL until there has been one. */
} fiber_local;

static zend_object_handlers handlers;

static zend_ulong key_of(const vt_fiber_state *state)
{
    return (zend_ulong)state / sizeof(*state);
}

/* STATE may be NULL. */
static zend_always_inline binding *find(fiber_local *local, const vt_fiber_state *state)
{
    if (state && local->first.state == state) {
        return &local->first;
    }
    return local->others ? zend_hash_index_find_ptr(local->others, key_of(state)) : NULL;
}

static binding *add(fiber_local *local, vt_fiber_state *state)
{
    binding *bound = &local->first;
    if (bound->state) {
        local->others = local->others ? local->others : zend_new_array(0);
        bound = zend_hash_index_add_new_ptr(local->others, key_of(state), emalloc(sizeof(binding)));
    }
    bound->state = state;
    bound->local = local;
    ZVAL_UNDEF(&bound->value);
    vt_list_append(&state->locals, &bound->node);
    return bound;
}

static void unbind(binding *bound)
{
    zval value;
    ZVAL_COPY_VALUE(&value, &bound->value);
    vt_list_remove(&bound->node);
    if (bound == &bound->local->first) {
        bound->state = NULL;
    } else {
        zend_hash_index_del(bound->local->others, key_of(bound->state));
        efree_size(bound, sizeof(binding));
    }
    vt_clear_value(&value);
}

static void bind_value(fiber_local *local, zval *value)
{
    vt_fiber_state *state = vt_fiber_state_of(EG(active_fiber), true);
    binding *bound = find(local, state);
    if (!bound) {
        bound = add(local, state);
    }
    zval previous;
    ZVAL_COPY_VALUE(&previous, &bound->value);
    ZVAL_COPY(&bound->value, value);
    vt_clear_value(&previous);
}

void vt_locals_clear(vt_fiber_state *state)
{
    while (!vt_list_empty(&state->locals)) {
        unbind(VT_CONTAINER(state->locals.next, binding, node));
    }
}

void vt_locals_report(vt_fiber_state *state, zend_get_gc_buffer *buffer)
{
    VT_LIST_FOREACH (node, &state->locals) {
        zend_get_gc_buffer_add_zval(buffer, &VT_CONTAINER(node, binding, node)->value);
    }
}

static zend_object *create(zend_class_entry *class)
{
    fiber_local *local = vt_object_new(sizeof(fiber_local), class, &handlers);
    local->initializer = NULL;
    local->first.state = NULL;
    local->others = NULL;
    return &local->std;
}

static zend_object *clone_local(zend_object *object)
{
    zend_object *copy = create(object->ce);
    ((fiber_local *)copy)->initializer = vt_retain(((fiber_local *)object)->initializer);
    return copy;
}

static void free_local(zend_object *object)
{
    fiber_local *local = (fiber_local *)object;
    vt_object_free(object);
    if (local->first.state) {
        unbind(&local->first);
    }
    if (local->others) {
        binding *bound;
        ZEND_HASH_FOREACH_PTR(local->others, bound)
            unbind(bound);
        ZEND_HASH_FOREACH_END();
        zend_array_destroy(local->others);
    }
    vt_clear_object(&local->initializer);
}

static void report(binding *bound, zend_get_gc_buffer *buffer)
{
    if (bound->state && !bound->state->is_runner) {
        zend_get_gc_buffer_add_zval(buffer, &bound->value);
    }
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    fiber_local *local = (fiber_local *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, local->initializer);
    report(&local->first, buffer);
    if (local->others) {
        binding *bound;
        ZEND_HASH_FOREACH_PTR(local->others, bound)
            report(bound, buffer);
        ZEND_HASH_FOREACH_END();
    }
    return vt_report_done(buffer, table, count);
}

ZEND_METHOD(Revolt_EventLoop_FiberLocal, clear)
{
    VT_NO_PARAMETERS();
    vt_fiber_state *state = vt_fiber_state_of(EG(active_fiber), false);
    if (state) {
        vt_locals_clear(state);
    }
}

ZEND_METHOD(Revolt_EventLoop_FiberLocal, __construct)
{
    zend_object *initializer;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(initializer, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    fiber_local *local = VT_THIS;
    if (vt_check_first_construction(&local->std, local->initializer)) {
        local->initializer = vt_retain(initializer);
    }
}

ZEND_METHOD(Revolt_EventLoop_FiberLocal, set)
{
    zval *value;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_ZVAL(value)
    ZEND_PARSE_PARAMETERS_END();
    bind_value(VT_THIS, value);
}

ZEND_METHOD(Revolt_EventLoop_FiberLocal, unset)
{
    VT_NO_PARAMETERS();
    binding *bound = find(VT_THIS, vt_fiber_state_of(EG(active_fiber), false));
    if (bound) {
        unbind(bound);
    }
}

ZEND_METHOD(Revolt_EventLoop_FiberLocal, get)
{
    VT_NO_PARAMETERS();
    fiber_local *local = VT_THIS;
    const binding *bound = find(local, vt_fiber_state_of(EG(active_fiber), false));
    if (bound) {
        RETURN_COPY(&bound->value);
    }
    if (!vt_check_constructed(&local->std, local->initializer)) {
        RETURN_THROWS();
    }
    vt_call(local->initializer, NULL, 0, return_value);
    if (!EG(exception)) {
        bind_value(local, return_value);
    }
}

void vt_fiber_local_startup(void)
{
    vt_class_init(register_class_Revolt_EventLoop_FiberLocal(), &handlers, create, free_local, get_gc);
    handlers.clone_obj = clone_local;
}
