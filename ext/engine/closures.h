/* Making Closures, and reading and changing their inside. */
#ifndef VOLTAIC_ENGINE_CLOSURES_H
#define VOLTAIC_ENGINE_CLOSURES_H

#include "ext/engine/object.h"

static zend_always_inline zend_function *vt_closure_function(zend_object *closure)
{
    return &((vt_closure_layout *)closure)->function;
}

/* Its $this, borrowed; IS_UNDEF if it has none. */
static zend_always_inline zval *vt_closure_this(zend_object *closure)
{
    return &((vt_closure_layout *)closure)->bound_object;
}

/* What a Closure has captured, and its static variables. May be NULL. */
static inline HashTable *vt_closure_variables(const zend_function *function)
{
    return function->type == ZEND_USER_FUNCTION && function->op_array.static_variables
               ? ZEND_MAP_PTR_GET(function->op_array.static_variables_ptr)
               : NULL;
}

/* Makes a Closure without $this from any function, with the variables that its code starts with. */
static inline void vt_closure_create(zval *closure, zend_function *function, zend_class_entry *scope,
                                     zend_class_entry *called_scope)
{
    if (function->common.fn_flags & ZEND_ACC_CLOSURE) {
        zend_create_closure(closure, function, scope, called_scope, NULL);
    } else {
        zend_create_fake_closure(closure, function, scope, called_scope, NULL);
    }
}

/* For a Closure that PHP code has not seen yet. Borrows OBJECT. */
static inline void vt_closure_set_this(zend_object *closure, zend_object *object)
{
    vt_closure_layout *layout = (vt_closure_layout *)closure;
    ZEND_ASSERT(Z_ISUNDEF(layout->bound_object) && "a closure is bound once");
    /* The engine gives this scope to a bound closure that has none. */
    layout->function.common.scope = layout->function.common.scope ? layout->function.common.scope : zend_ce_closure;
    ZVAL_OBJ_COPY(&layout->bound_object, object);
}

/* For a Closure that PHP code has not seen yet: has it check the arguments of the calls that it makes strictly. */
static zend_always_inline void vt_closure_make_strict(zend_object *closure)
{
    vt_closure_function(closure)->common.fn_flags |= ZEND_ACC_STRICT_TYPES;
}

/* Closure::bindTo(OBJECT) for the bound Closure in the slot CLOSURE; the caller owns the result. If no PHP code could
 * tell, it changes that Closure instead of copying it, and leaves null in the slot. */
static inline zend_object *vt_closure_rebind(zval *closure, zend_object *object)
{
    vt_closure_layout *parts = (vt_closure_layout *)Z_OBJ_P(closure);
    zval this, copy;
    ZVAL_OBJ(&this, object);
    if (GC_REFCOUNT(&parts->std) > 1 || (GC_FLAGS(&parts->std) & IS_OBJ_WEAKLY_REFERENCED) ||
        Z_REFCOUNT(parts->bound_object) == 1) {
        zend_create_closure(&copy, &parts->function, parts->function.common.scope, object->ce, &this);
        return Z_OBJ(copy);
    }
    zend_object *previous = Z_OBJ(parts->bound_object);
    ZVAL_COPY(&parts->bound_object, &this);
    parts->called_scope = object->ce;
    ZVAL_NULL(closure);
    vt_release_object(previous);
    return &parts->std;
}

#endif
