/* Keeping the arguments of a call that is made later. */
#ifndef VOLTAIC_ENGINE_ARGUMENTS_H
#define VOLTAIC_ENGINE_ARGUMENTS_H

#include "ext/compat.h"

/* The Z_EXTRA tag of packed arguments. Most calls have none (IS_UNDEF) or one, which need no allocation. */
enum {
    VT_ARGUMENTS_INLINE,
    VT_ARGUMENTS_ARRAY,
};

void vt_arguments_pack_array(zval *packed, zend_object *closure, zval *arguments, uint32_t count, HashTable *named);

/* Copies a variadic parameter's arguments into one zval, for a call of CLOSURE. */
static zend_always_inline void vt_arguments_pack(zval *packed, zend_object *closure, zval *arguments, uint32_t count,
                                                 HashTable *named)
{
    Z_EXTRA_P(packed) = VT_ARGUMENTS_INLINE;
    if (UNEXPECTED(named || count > 1)) {
        vt_arguments_pack_array(packed, closure, arguments, count, named);
    } else if (count) {
        ZVAL_COPY(packed, arguments);
    } else {
        ZVAL_UNDEF(packed);
    }
}

#endif
