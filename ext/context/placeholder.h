/* Stands in a worker for a value that stayed with the caller. Using it throws an Error that names that value. */
#ifndef VOLTAIC_CONTEXT_PLACEHOLDER_H
#define VOLTAIC_CONTEXT_PLACEHOLDER_H

#include "ext/compat.h"

extern zend_class_entry *vt_placeholder_class;

void vt_placeholder_startup(void);

/* Takes over MESSAGE, which is that of the Error. */
void vt_placeholder_new(zval *result, zend_string *message);

void vt_placeholder_throw(const zend_object *object);

static inline bool vt_is_placeholder(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value) == vt_placeholder_class;
}

#endif
