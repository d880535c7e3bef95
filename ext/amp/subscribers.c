#include "ext/amp/subscribers.h"

void vt_subscriber_notify(vt_subscriber *subscriber, zval *outcome)
{
    zval value;
    if (subscriber->type->takes_subscriber) {
        ZVAL_PTR(&value, subscriber);
    } else {
        ZVAL_COPY(&value, outcome);
    }
    Z_EXTRA(value) = Z_EXTRA_P(outcome);
    vt_queue(subscriber->type, subscriber->owner, &value);
}

void vt_subscribers_notify(vt_list *list, zval *outcome)
{
    for (vt_list *node; (node = vt_list_shift(list));) {
        vt_subscriber_notify((vt_subscriber *)node, outcome);
    }
}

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
