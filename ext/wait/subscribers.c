#include "ext/wait/subscribers.h"

void vt_subscribers_report(vt_list *list, zend_get_gc_buffer *buffer)
{
    VT_LIST_FOREACH (node, list) {
        vt_report_object(buffer, ((vt_subscriber *)node)->owner);
    }
}

void vt_subscribers_drop(vt_list *list)
{
    for (vt_list *node; (node = vt_list_shift(list));) {
        vt_release_object(((vt_subscriber *)node)->owner);
    }
}
