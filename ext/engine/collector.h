/* What we know about the inside of the cycle collector. */
#ifndef VOLTAIC_ENGINE_COLLECTOR_H
#define VOLTAIC_ENGINE_COLLECTOR_H

#include "ext/compat.h"

/* GC_COLOR in Zend/zend_gc.c. Black is 0. */
#define VT_GC_COLOUR_BITS 0x300000u

/* Whether the collector, which is now calling destructors, will free OBJECT afterwards whatever its count is by then.
 * Code that finds an object through a pointer that owns nothing must treat such a one as gone.
 * The collector's buffer holds garbage as black, and all else as purple. */
static zend_always_inline bool vt_is_garbage(const zend_object *object)
{
    return UNEXPECTED(GC_INFO(object) && !(GC_INFO(object) & VT_GC_COLOUR_BITS));
}

/* The buffer that the last get_gc handler filled, to add more to. */
static zend_always_inline zend_get_gc_buffer *vt_collector_buffer(void)
{
    return &EG(get_gc_buffer);
}

#endif
