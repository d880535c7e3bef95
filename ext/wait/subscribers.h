/* The one kind of waiter list: a vt_list of subscribers, each of which keeps its owner alive while it is linked.
 * Whoever heads such a list reports it in get_gc and drops it in free_obj. */
#ifndef VOLTAIC_WAIT_SUBSCRIBERS_H
#define VOLTAIC_WAIT_SUBSCRIBERS_H

#include "ext/revolt/loop.h"
#include "loop/list.h"

typedef struct vt_subscriber {
    vt_list node;            /* Needs vt_list_init() first, and vt_list_remove() in its holder's free_obj. */
    const vt_job_type *type; /* Queued, with the owner as its subject, on notification. */
    zend_object *owner;
} vt_subscriber;

static inline void vt_subscribe(vt_list *list, vt_subscriber *subscriber, const vt_job_type *type, zend_object *owner)
{
    subscriber->type = type;
    subscriber->owner = owner;
    GC_ADDREF(owner);
    vt_list_append(list, &subscriber->node);
}

/* The caller must have a reference of its own to the owner. Harmless if the subscriber is in no list. */
static inline void vt_unsubscribe(vt_subscriber *subscriber)
{
    if (vt_list_linked(&subscriber->node)) {
        vt_list_remove(&subscriber->node);
        ZEND_ASSERT(GC_REFCOUNT(subscriber->owner) > 1 && "the list's reference is not the last");
        GC_DELREF(subscriber->owner);
    }
}

/* Queues the job of a subscriber that has just left its list, with a copy of OUTCOME and its Z_EXTRA tag. The list's
 * reference to the owner goes to the job. */
static zend_always_inline void vt_subscriber_notify(vt_subscriber *subscriber, zval *outcome)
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

static zend_always_inline void vt_subscribers_notify(vt_list *list, zval *outcome)
{
    for (vt_list *node; (node = vt_list_shift(list));) {
        vt_subscriber_notify((vt_subscriber *)node, outcome);
    }
}

void vt_subscribers_report(vt_list *list, zend_get_gc_buffer *buffer);
void vt_subscribers_drop(vt_list *list);

#endif
