/* The one way to wait. It works from {main} and from any fiber, on any driver:
 *
 *     vt_waiter *waiter = vt_wait_begin("pool", &pool->std);
 *     if (!waiter) {
 *         return;
 *     }
 *     vt_wait_enlist(waiter, &pool->waiters);
 *     vt_wait_cancel_on(waiter, cancellation);
 *     vt_wait_outcome outcome = vt_wait_park(waiter, &value);
 *     vt_wait_end(waiter);
 *
 * and elsewhere: vt_wake(vt_first_waiter(&pool->waiters), &value). */
#ifndef VOLTAIC_WAIT_WAIT_H
#define VOLTAIC_WAIT_WAIT_H

#include "ext/engine/fibers.h"
#include "ext/revolt/raw_watch.h"
#include "ext/wait/cancellation.h"

typedef enum {
    VT_WAIT_PENDING,
    VT_WAIT_WOKEN,
    VT_WAIT_TIMED_OUT,
    VT_WAIT_FAILED, /* An exception is pending: a cancellation, vt_wake_throw(), a deadlock, exit, ... */
} vt_wait_outcome;

#define VT_WAIT_MAX_LOANS 3

/* An object, so that the cycle collector sees what a parked fiber holds. */
typedef struct vt_waiter {
    zend_object std;
    vt_subscriber subscriber; /* Its place in the list of what it waits for. */
    /* What ended the wait. It stays VT_WAIT_WOKEN when parking fails after a wake-up, as it does if the fiber is
     * destroyed first: then `value` is still here, and whatever came with the wake-up must be passed on. */
    vt_wait_outcome outcome;
    bool parked;
    /* One of the originals' own waits, which are bare suspensions: the value passes through Suspension::resume(), and a
     * user's call of that ends the wait. */
    bool is_bare_suspension;
    uint8_t loan_count;
    zval value;          /* Owned: what it was woken with. */
    const char *reason;  /* For coroutine dumps: "future", "timer", "pool", "channel", ... */
    zend_object *target; /* Borrowed from the waiting call, or NULL. */
    void *data;          /* For the caller's own use. */
    zend_object *suspension;
    vt_subscription subscription;
    vt_watch timer;
    vt_raw_watch *watches; /* Owned, or NULL: see descriptors.h. */
    uint32_t watch_count;
    zval displaced; /* What was in the fiber's spare slot, where the waiter is while it is parked. */
    zval loans[VT_WAIT_MAX_LOANS];
    zval *lenders[VT_WAIT_MAX_LOANS];
} vt_waiter;

/* False where PHP lets no fiber switch: in a signal handler, in a fiber that is being destroyed, and before 8.4 in a
 * destructor. There, a wait that the clock or another process will end blocks the thread; work that may wait is put
 * off to a job if it can be; and any other wait throws the engine's FiberError from vt_wait_park(). */
static zend_always_inline bool vt_wait_can_park(void)
{
    return vt_fibers_can_switch();
}

/* Returns NULL after an exception. Any other step that fails just leaves one, and makes vt_wait_park() fail. */
vt_waiter *vt_wait_begin(const char *reason, zend_object *target);

/* Appends to a list of subscribers.h. A waiter leaves its list as soon as anything ends the wait. The list's reference
 * keeps the fiber alive: a fiber that is in no list and has no timer is garbage. */
void vt_wait_enlist(vt_waiter *waiter, vt_list *list);

/* A job that wakes its subject, a waiter, with its value; or throws the value, if its Z_EXTRA is true. */
extern const vt_job_type vt_wake_job;

/* A job that ends the wait of its subject, a waiter, with VT_WAIT_TIMED_OUT. */
extern const vt_job_type vt_timeout_job;

/* Ends the wait with VT_WAIT_TIMED_OUT, through a Revolt timer as Amp\delay() does. It keeps the loop alive. */
void vt_wait_limit(vt_waiter *waiter, double seconds);

/* The same at a time by vt_now(), unless that is VT_NEVER. */
void vt_wait_until(vt_waiter *waiter, uint64_t deadline);

/* Ends the wait with the CancelledException. CANCELLATION may be NULL. */
void vt_wait_cancel_on(vt_waiter *waiter, zend_object *cancellation);

/* The collector cannot see C frames, or the arguments of an internal call. This moves what SLOT owns into the waiter
 * while it is parked, and back afterwards. */
static inline void vt_wait_lend(vt_waiter *waiter, zval *slot)
{
    ZEND_ASSERT(waiter->loan_count < VT_WAIT_MAX_LOANS && "no wait of ours has more arguments to show");
    ZVAL_UNDEF(&waiter->loans[waiter->loan_count]);
    waiter->lenders[waiter->loan_count++] = slot;
}

/* Suspends until the wait ends, unless it already has. On VT_WAIT_WOKEN, moves the value to VALUE, if given. */
vt_wait_outcome vt_wait_park(vt_waiter *waiter, zval *value);

/* Undoes every step above and releases the waiter. Safe while an exception is pending. */
void vt_wait_end(vt_waiter *waiter);

/* Each ends a wait that has not ended, and otherwise does nothing. Neither yields: a fiber continues from a microtask,
 * {main} after the current callback. They borrow their arguments; VALUE may be NULL. */
void vt_wake(vt_waiter *waiter, zval *value);
void vt_wake_throw(vt_waiter *waiter, zend_object *exception);

/* Whether it has left the list that it waited in. Until the wait ends, that means that its wake-up is queued. */
static inline bool vt_waiter_is_notified(const vt_waiter *waiter)
{
    return waiter->subscriber.type && !vt_list_linked(&waiter->subscriber.node);
}

static inline vt_waiter *vt_first_waiter(vt_list *list)
{
    return vt_list_empty(list) ? NULL : VT_CONTAINER(list->next, vt_waiter, subscriber.node);
}

/* The waiter on which FIBER is parked, or NULL. A NULL fiber means {main}. */
vt_waiter *vt_waiter_of(zend_fiber *fiber);

/* Throws EXCEPTION from the wait or Suspension on which FIBER is parked. Returns false if it is not parked, or if
 * something has woken it already. */
bool vt_wait_abort(zend_fiber *fiber, zend_object *exception);

#endif
