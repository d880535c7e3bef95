#include "ext/engine/calling_object.h"

zend_object *vt_calling_object(const zend_class_entry *class, unsigned depth)
{
    const zend_execute_data *bottom = EG(active_fiber) ? EG(active_fiber)->stack_bottom : NULL;
    for (const zend_execute_data *frame = EG(current_execute_data); frame && frame != bottom && depth;
         frame = frame->prev_execute_data, depth--) {
        if (frame->func && frame->func->common.scope == class && Z_TYPE(frame->This) == IS_OBJECT) {
            return Z_OBJ(frame->This);
        }
    }
    return NULL;
}
