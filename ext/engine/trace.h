/* Where code is: lines, stack traces and the names of closures. */
#ifndef VOLTAIC_ENGINE_TRACE_H
#define VOLTAIC_ENGINE_TRACE_H

#include "ext/engine/call_stack.h"

typedef struct vt_site {
    zend_string *file; /* Owned; NULL if no PHP code was running. */
    uint32_t line;
} vt_site;

/* The line of PHP code that is running. */
static zend_always_inline void vt_site_capture(vt_site *site)
{
    const zend_execute_data *frame = EG(current_execute_data);
    while (frame && !vt_frame_is_user(frame)) {
        frame = frame->prev_execute_data;
    }
    site->file = frame ? zend_string_copy(frame->func->op_array.filename) : NULL;
    site->line = frame && frame->opline ? frame->opline->lineno : 0;
}

/* debug_backtrace() without arguments. */
void vt_trace_capture(zval *trace);

/* One "#0 file:line Class::function()" line for each frame. Returns NULL after an exception. */
zend_string *vt_trace_format(HashTable *trace);

/* "Class::name defined in file:line". */
zend_string *vt_closure_describe(zend_object *closure);

#endif
