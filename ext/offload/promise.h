/* The dispatcher's side of a task. Promises belong to the thread and the request that made them. */
#ifndef VOLTAIC_OFFLOAD_PROMISE_H
#define VOLTAIC_OFFLOAD_PROMISE_H

#include "ext/offload/task.h"
#include "loop/list.h"

typedef struct vt_promise vt_promise;

/* Whoever is waiting for promises. While it has claimed one, nobody else can. */
typedef struct vt_promise_listener {
    /* A claimed promise has settled. It must not suspend. */
    void (*notify)(struct vt_promise_listener *listener, vt_promise *promise);
    /* Optional: the promise is about to be cancelled because its owner ends. Without it, the promise survives. */
    void (*evict)(struct vt_promise_listener *listener, bool may_run_php);
} vt_promise_listener;

struct vt_promise {
    zend_long id;
    bool settled;
    vt_task *task; /* Borrowed while pending, then held. NULL if it was lost. */
    vt_hold *hold;
    size_t input_size;
    size_t held_bytes; /* Not 0 if it counts among the unawaited results. */
    vt_list sibling;   /* Among the promises of the task that made it. */
    vt_promise_listener *listener;
    vt_list unread; /* These two are the listener's own. */
    uint32_t position;
};

void vt_promises_startup(void);
void vt_promises_activate(void);

/* Cancels what is left and, outside a worker, gives it some time to unwind. */
void vt_promises_deactivate(void);

/* NULL with an AsyncException. A full pool refuses the task, unless it MAY_WAIT for room. */
vt_promise *vt_promise_dispatch(zend_object *closure, const vt_task_arguments *arguments, bool may_wait);

/* Settles the promises whose tasks have ended. */
void vt_promises_collect(void);

typedef struct vt_unawaited_results {
    uint64_t count, bytes;
} vt_unawaited_results;

/* The results of oxphp_async() that have arrived and have not been consumed. */
vt_unawaited_results vt_promises_unawaited(void);

/* NULL if the id is unknown, consumed or claimed. */
vt_promise *vt_promise_find(zend_long id);

static inline bool vt_promise_succeeded(const vt_promise *promise)
{
    return promise->task && promise->task->state == VT_TASK_RETURNED;
}

/* The next three consume the promise. The first two are for one that has settled, and may autoload. */

/* Sets RESULT, or throws the task's failure. */
void vt_promise_deliver(vt_promise *promise, zval *result);

/* The exception of a task that failed, as it was thrown there. NULL with another exception. */
zend_object *vt_promise_deliver_error(vt_promise *promise);

void vt_promise_cancel(vt_promise *promise);

#endif
