/* Holding references to arrays outside zvals. Any of these arrays may be NULL or immutable. */
#ifndef VOLTAIC_ENGINE_ARRAYS_H
#define VOLTAIC_ENGINE_ARRAYS_H

#include "ext/engine/object.h"

static zend_always_inline zend_array *vt_array_retain(zend_array *array)
{
    if (array) {
        GC_TRY_ADDREF(array);
    }
    return array;
}

/* Takes over ARRAY, and releases what SLOT held. */
static zend_always_inline void vt_array_assign_new(zend_array **slot, zend_array *array)
{
    zend_array *previous = *slot;
    *slot = array;
    if (previous && !(GC_FLAGS(previous) & GC_IMMUTABLE) && GC_DELREF(previous) == 0) {
        vt_destroy((zend_refcounted *)previous);
    }
}

/* Borrows ARRAY. */
static zend_always_inline void vt_array_assign(zend_array **slot, zend_array *array)
{
    if (*slot != array) {
        vt_array_assign_new(slot, vt_array_retain(array));
    }
}

/* Whether two slots hold the same scalar, or the very same string, array or object. */
static zend_always_inline bool vt_is_same_value(const zval *left, const zval *right)
{
    return Z_TYPE_P(left) == Z_TYPE_P(right) && (Z_TYPE_P(left) <= IS_TRUE || Z_LVAL_P(left) == Z_LVAL_P(right));
}

#endif
