/* What the running code was called by, and whether other coroutines may run while it waits unannounced. */
#ifndef VOLTAIC_ENGINE_CALL_STACK_H
#define VOLTAIC_ENGINE_CALL_STACK_H

#include "ext/compat.h"

/* Whether FRAME, which may be NULL, is of code written in PHP. */
static zend_always_inline bool vt_frame_is_user(const zend_execute_data *frame)
{
    return frame && frame->func && ZEND_USER_CODE(frame->func->type);
}

static inline bool vt_is_in_php_code(void)
{
    return vt_frame_is_user(EG(current_execute_data));
}

/* False while the running fiber is inside something whose state the whole thread shares: an include, an autoloader,
 * an error handler, __get(), a sort, ... A built-in function on the stack counts as such unless it is known to be
 * harmless, or IS_GUARDED says that its frame is. */
bool vt_call_stack_is_reentrant(bool (*is_guarded)(const zend_execute_data *frame));

/* Whether MATCHES accepts one of the nearest DEPTH methods, written in PHP, on the running fiber's stack. Functions
 * and closures count towards DEPTH, but are not shown. */
bool vt_call_stack_has_method(unsigned depth, bool (*matches)(const zend_string *class, const zend_string *method));

/* "function" or "Class::method" of a built-in's FRAME, or NULL for any other. */
zend_string *vt_frame_name(const zend_execute_data *frame);

/* $this, borrowed, of the nearest method of CLASS among the running fiber's last DEPTH frames, or NULL. */
zend_object *vt_calling_object(const zend_class_entry *class, unsigned depth);

#endif
