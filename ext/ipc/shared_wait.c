#include "ext/ipc/shared_wait.h"

#include "ext/ipc/notifier_watch.h"
#include "ext/wait/wait.h"

/* How long waits may keep ending in a spin before one of them parks, so that timers and streams get their turn. */
#define LONGEST_SPINNING_RUN 500000

/* The parked waiters of this request. Each has its ticket as its data, and its object's handle as the ticket's token.
 */
typedef struct parked {
    HashTable by_token;
    vt_list in_order;
} parked;

ZEND_TLS parked *waiters;
ZEND_TLS uint64_t spinning_since;

static void wake_if_granted(vt_waiter *waiter)
{
    const vt_ticket *ticket = waiter->data;
    if (vt_arena_contains(ticket) && vt_lock_peek(&ticket->granted)) {
        vt_wake(waiter, NULL);
    }
}

static void read_token(uint32_t token)
{
    vt_waiter *waiter = waiters ? zend_hash_index_find_ptr(&waiters->by_token, token) : NULL;
    if (waiter) {
        wake_if_granted(waiter);
    }
}

void vt_shared_waits_deliver(void)
{
    if (vt_notifier_read_tokens(read_token) || !waiters) {
        return;
    }
    vt_list unchecked;
    vt_list_init(&unchecked);
    vt_list_splice(&unchecked, &waiters->in_order);
    for (vt_waiter *waiter; (waiter = vt_first_waiter(&unchecked));) {
        vt_list_append(&waiters->in_order, vt_list_shift(&unchecked));
        wake_if_granted(waiter);
    }
}

void vt_shared_waits_forget(void)
{
    if (waiters) {
        vt_subscribers_drop(&waiters->in_order);
        zend_hash_destroy(&waiters->by_token);
        efree(waiters);
        waiters = NULL;
    }
}

void vt_shared_wait_unlock(const vt_shared_wait *wait, vt_object *object)
{
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    if (!queue->waiting) {
        vt_unlock(&queue->lock);
    } else if (vt_wait_queue_grant_and_unlock(queue, wait->supply(object))) {
        vt_shared_waits_deliver();
    }
}

void vt_shared_wait_notify(const vt_shared_wait *wait, vt_object *object)
{
    vt_lock_acquire(&vt_shared_wait_queue(wait, object)->lock);
    vt_shared_wait_unlock(wait, object);
}

void vt_shared_wait_abandon(const vt_shared_wait *wait, vt_object *object, uint32_t participant)
{
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_lock_acquire(&queue->lock);
    vt_wait_queue_purge(queue, participant);
    vt_wait_queue_grant_and_unlock(queue, wait->supply(object));
}

typedef struct approach {
    const vt_shared_wait *wait;
    const vt_object *object;
} approach;

/* A notification ends the spin too: it brings work for other coroutines, or a cancellation. */
static bool worth_a_look(const void *subject)
{
    const approach *approach = subject;
    return approach->wait->supply(approach->object) > 0 || vt_notifier_pending();
}

/* Spinning is for the head of the line, when another participant may supply it and this one has nothing else to do. */
static bool may_spin(const vt_wait_queue *queue)
{
    if (vt_lock_peek(&queue->first) || vt_participant_count() == 1 || !vt_yield_is_idle()) {
        return false;
    }
    uint64_t now = vt_now();
    if (!spinning_since) {
        spinning_since = now;
    }
    return now - spinning_since < LONGEST_SPINNING_RUN;
}

/* Returns the waiter's ticket, or NULL with an exception. */
static vt_ticket *join_line(const vt_shared_wait *wait, vt_object *object, vt_waiter *waiter)
{
    if (!waiters) {
        waiters = emalloc(sizeof(parked));
        zend_hash_init(&waiters->by_token, 0, NULL, NULL, false);
        vt_list_init(&waiters->in_order);
    }
    zend_hash_index_update_ptr(&waiters->by_token, waiter->std.handle, waiter);
    vt_wait_enlist(waiter, &waiters->in_order);

    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_lock_acquire(&queue->lock);
    waiter->data = vt_wait_queue_enter(queue, waiter->std.handle);
    vt_shared_wait_unlock(wait, object);
    if (!waiter->data) {
        zend_throw_error(NULL, "Cannot wait for a Shared object: shared memory is exhausted");
    }
    return waiter->data;
}

/* Parks until the ticket that it returns is granted, or something else ends the wait. NULL with an exception. */
static vt_ticket *park(const vt_shared_wait *wait, vt_object *object, uint64_t deadline)
{
    const zval *this = &EG(current_execute_data)->This;
    vt_waiter *waiter = vt_wait_begin(wait->reason, Z_TYPE_P(this) == IS_OBJECT ? Z_OBJ_P(this) : NULL);
    if (!waiter) {
        return NULL;
    }
    vt_wait_until(waiter, deadline);
    vt_ticket *ticket = vt_arena_contains(object) ? join_line(wait, object, waiter) : NULL;
    if (ticket && waiter->outcome == VT_WAIT_PENDING && vt_notifier_watch_retain()) {
        spinning_since = 0;
        vt_wait_park(waiter, NULL);
        if (vt_arena_contains(object)) {
            vt_notifier_watch_release();
        }
    }
    if (waiters) {
        zend_hash_index_del(&waiters->by_token, waiter->std.handle);
    }
    vt_wait_end(waiter);
    return ticket;
}

/* VT_TOO_LATE whenever the wait ended without a grant. */
static vt_outcome wait_in_line(const vt_shared_wait *wait, vt_object *object, uint64_t deadline)
{
    /* After a fatal error, this is what takes the ticket out of the line. */
    vt_hold *hold = vt_hold_take(object);
    vt_ticket *ticket = park(wait, object, deadline);
    if (!vt_arena_contains(object)) {
        zend_throw_error(NULL, "Cannot go on waiting for a Shared object in the child of a fork");
        return VT_THROWN;
    }
    vt_hold_drop(hold);
    if (!ticket) {
        return VT_THROWN;
    }
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_lock_acquire(&queue->lock);
    bool granted = ticket->granted;
    vt_wait_queue_exit(queue, ticket);
    if (granted && !EG(exception)) {
        return VT_ACQUIRED;
    }
    vt_shared_wait_unlock(wait, object);
    return EG(exception) ? VT_THROWN : VT_TOO_LATE;
}

vt_outcome vt_shared_wait_park(const vt_shared_wait *wait, vt_object *object, uint64_t deadline)
{
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_unlock(&queue->lock);
    if (deadline == VT_NO_WAIT) {
        return VT_TOO_LATE;
    }
    if (may_spin(queue) && vt_spin_until(worth_a_look, &(approach){wait, object})) {
        vt_lock_acquire(&queue->lock);
        if (vt_wait_queue_admits(queue, wait->supply(object))) {
            return VT_ACQUIRED;
        }
        vt_unlock(&queue->lock);
    }
    /* A grant that was seen can be undone, if its maker dies at that moment. */
    vt_outcome outcome;
    do {
        outcome = wait_in_line(wait, object, deadline);
    } while (outcome == VT_TOO_LATE && vt_now() < deadline);
    return outcome;
}
