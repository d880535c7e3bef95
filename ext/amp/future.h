/* Amp\Future. One object is both the originals' Future and the state behind it. */
#ifndef VOLTAIC_AMP_FUTURE_H
#define VOLTAIC_AMP_FUTURE_H

#include "ext/engine/trace.h"
#include "ext/wait/subscribers.h"

/* The Z_EXTRA tag of an outcome. */
enum {
    VT_OUTCOME_VALUE,
    VT_OUTCOME_ERROR,
};

typedef struct vt_future {
    zend_object std;
    zval outcome; /* Owned; IS_UNDEF while pending. */
    vt_list subscribers;
    vt_subscriber source;  /* Its place among the subscribers of the future that it derives from. */
    zend_object *callback; /* Owned: the closure that will settle it, or NULL. */
    zend_string *trace;    /* Owned: where it was made, under AMP_DEBUG; otherwise NULL. */
    vt_site site;          /* The line that made it. */
    bool handled;
    uint64_t owner : 56; /* The number of the task on whose behalf the callback runs, or 0. */
} vt_future;

/* Gives a new future's owner in a thread that runs tasks, which lie above this layer. Otherwise it is NULL. */
extern TSRM_TLS uint64_t (*vt_future_task_owner)(void);

/* While it is set, it is told of each new future that a callback will settle. */
extern TSRM_TLS void (*vt_future_on_callback)(vt_future *future);

/* While it is set, it runs in a coroutine whose callback has just ended, before the future is settled. An exception may
 * be pending, and one that it leaves fails the future. */
extern TSRM_TLS void (*vt_future_after_callback)(void);

extern zend_class_entry *vt_future_class;

/* A pending future, owned by the caller. */
vt_future *vt_future_new(void);

static inline bool vt_future_is_complete(const vt_future *future)
{
    return !Z_ISUNDEF(future->outcome);
}

/* Both borrow their argument, and throw as DeferredFuture's methods do. */
void vt_future_complete(vt_future *future, zval *value);
void vt_future_fail(vt_future *future, zend_object *exception);

/* Settles a pending future as async() does: with the pending exception, which it catches, or else with RESULT, which
 * it takes over. Leaves the future pending while exit() or the fiber's destruction unwinds. */
void vt_future_settle(vt_future *future, zval *result);

/* async(). Takes over ARGUMENTS, from vt_arguments_pack(). */
vt_future *vt_async(zend_object *closure, zval *arguments);

/* Marks the future handled. A job of TYPE runs on OWNER once it is complete, with the outcome as its value. */
void vt_future_subscribe(vt_future *future, vt_subscriber *subscriber, const vt_job_type *type, zend_object *owner);

/* Future::await(). The caller keeps FUTURE alive. CANCELLATION is NULL or a slot that owns a Cancellation. LOAN is
 * NULL or another slot for vt_wait_lend(). Leaves an exception or sets RESULT. */
void vt_future_await(vt_future *future, zval *cancellation, zval *loan, zval *result);

#endif
