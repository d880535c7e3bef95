/* Waiting at an object's queue, on the event loop: every wait between workers but offload's own. */
#ifndef VOLTAIC_IPC_SHARED_WAIT_H
#define VOLTAIC_IPC_SHARED_WAIT_H

#include "ext/ipc/ipc.h"
#include "ext/ipc/wait_queue.h"

/* One queue of one kind of object. */
typedef struct vt_shared_wait {
    size_t queue; /* Its offset in the object. */
    /* Exact under the queue's lock. It is also asked without, for a hint, so it reads through vt_lock_peek(). */
    uint64_t (*supply)(const vt_object *object);
    const char *reason; /* For coroutine dumps. */
    bool is_lock;       /* Its unit has an owner, who will give it back. */
} vt_shared_wait;

/* A deadline is a time by vt_now(), VT_NEVER, or this. */
#define VT_NO_WAIT 0

typedef struct vt_wait_options {
    uint64_t deadline;
    zend_object *cancellation; /* Borrowed, or NULL. */
    zend_object *target;       /* Borrowed, or NULL: what a dump says that the coroutine waits for. */
} vt_wait_options;

#define VT_WITHOUT_WAITING (&(const vt_wait_options){.deadline = VT_NO_WAIT})

typedef enum vt_outcome {
    VT_ACQUIRED, /* The caller has the queue's lock, and a unit is there for it. */
    VT_TOO_LATE,
    VT_THROWN,
} vt_outcome;

/* MILLISECONDS is positive, and may be huge. */
static inline uint64_t vt_deadline_in(zend_long milliseconds)
{
    return vt_deadline(vt_duration((double)milliseconds / 1000));
}

static inline vt_wait_queue *vt_shared_wait_queue(const vt_shared_wait *wait, const vt_object *object)
{
    return (vt_wait_queue *)((char *)object + wait->queue);
}

/* The rest of vt_shared_wait_acquire(), for a caller that has the lock and was not admitted. */
vt_outcome vt_shared_wait_park(const vt_shared_wait *wait, vt_object *object, const vt_wait_options *options);

/*
 * Takes the queue's lock when it is the caller's turn, and waits until then. The caller has a hold on OBJECT. Where
 * fibers cannot switch, a wait for a lock or with a deadline blocks the thread, and any other throws.
 */
static zend_always_inline vt_outcome vt_shared_wait_acquire(const vt_shared_wait *wait, vt_object *object,
                                                            const vt_wait_options *options)
{
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_lock_acquire(&queue->lock);
    return vt_wait_queue_admits(queue, wait->supply(object)) ? VT_ACQUIRED : vt_shared_wait_park(wait, object, options);
}

/* Waits for the first turn at any of COUNT objects. With VT_ACQUIRED it sets CHOSEN, and has only that one's lock. */
vt_outcome vt_shared_wait_any(const vt_shared_wait *wait, vt_object *const *objects, uint32_t count,
                              const vt_wait_options *options, uint32_t *chosen);

/* Unlocks the queue after adding to the supply, and lets waiters through. */
void vt_shared_wait_unlock(const vt_shared_wait *wait, vt_object *object);

/* Lets waiters through after adding to the supply from outside the queue's lock. */
void vt_shared_wait_notify(const vt_shared_wait *wait, vt_object *object);

/* Ends the waits of PARTICIPANT, who may be VT_NO_PARTICIPANT, and makes the grants that are due. Runs no PHP code. */
void vt_shared_wait_abandon(const vt_shared_wait *wait, vt_object *object, uint32_t participant);

/* Wakes the coroutines whose tickets have been granted. */
void vt_shared_waits_deliver(void);

void vt_shared_waits_deactivate(void);
void vt_shared_waits_after_request(void);

#endif
