/* Reading and changing the inside of a Closure. */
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
