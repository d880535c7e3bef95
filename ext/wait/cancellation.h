/* Any Amp\Cancellation, ours or a user's, as C code sees it. With a user's, each call runs PHP code. */
#ifndef VOLTAIC_WAIT_CANCELLATION_H
#define VOLTAIC_WAIT_CANCELLATION_H

#include "ext/wait/subscribers.h"

extern zend_class_entry *vt_cancellation_class, *vt_cancelled_exception_class;

/* Each returns a new CancelledException, and borrows its argument. PREVIOUS may be NULL, and CAUSE is as for
 * vt_exception_wrap(). */
zend_object *vt_cancelled_exception(zend_object *previous);
zend_object *vt_cancelled_exception_for(zend_object *cause);

/* The class, which ext/offload registers, and the message of the exception that is thrown into a cancelled task. */
extern zend_class_entry *vt_task_cancellation_class;
#define VT_TASK_CANCELLED "Async task cancelled"

bool vt_is_task_cancellation(zend_object *exception);

/* Whether EXCEPTION is Amp's cancellation or a task's: a result is no longer wanted, and nothing has failed. */
bool vt_is_cancellation(zend_object *exception);

typedef struct vt_subscription {
    vt_subscriber subscriber;
    zend_object *cancellation; /* Owned, or NULL while not subscribed: report it in get_gc. */
    zend_string *foreign_id;   /* Owned; what a user's subscribe() returned. */
} vt_subscription;

static inline void vt_subscription_init(vt_subscription *subscription)
{
    vt_list_init(&subscription->subscriber.node);
    subscription->cancellation = NULL;
    subscription->foreign_id = NULL;
}

/* On cancellation a job of TYPE runs on OWNER, with the CancelledException as its value. Once queued it runs even if
 * the subscription has ended since. SUBSCRIPTION must live inside OWNER. Returns false after an exception. */
bool vt_cancellation_subscribe(vt_subscription *subscription, zend_object *cancellation, const vt_job_type *type,
                               zend_object *owner);

/* Such a job's value, borrowed. Throws and returns NULL if a user's Cancellation passed anything but a CLASS. */
zend_object *vt_cancellation_reason(const vt_job *job, const zend_class_entry *class);

/* The caller must have a reference to the owner. Safe while an exception is pending, and when not subscribed. */
void vt_cancellation_unsubscribe(vt_subscription *subscription);

/* For the owner's free_obj. */
void vt_subscription_abandon(vt_subscription *subscription);

/* throwIfRequested(): returns false if it threw. CANCELLATION may be NULL. */
bool vt_cancellation_check(zend_object *cancellation);

#endif
