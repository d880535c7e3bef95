/* Finding the objects of a class. */
#ifndef VOLTAIC_ENGINE_LIVE_OBJECTS_H
#define VOLTAIC_ENGINE_LIVE_OBJECTS_H

#include "ext/compat.h"

/* The next instance of CLASS after the one with this HANDLE, borrowed, or NULL. Updates HANDLE, which starts at 0. */
static inline zend_object *vt_next_instance(const zend_class_entry *class, uint32_t *handle)
{
    while (++*handle < EG(objects_store).top) {
        zend_object *object = EG(objects_store).object_buckets[*handle];
        if (IS_OBJ_VALID(object) && !(OBJ_FLAGS(object) & IS_OBJ_FREE_CALLED) &&
            instanceof_function(object->ce, class)) {
            return object;
        }
    }
    return NULL;
}

#endif
