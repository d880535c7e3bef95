#include "ext/ipc/shared_wait.h"

#include "ext/ipc/notifier_watch.h"
#include "ext/wait/wait.h"

/* How long waits may keep ending in a spin before one of them parks, so that timers and streams get their turn. */
#define LONGEST_SPINNING_RUN 500000

#define NO_TOKEN 0 /* No PHP object has this handle. */

/* One wait's tickets. It is on the request's heap, since a fatal error can leave it in use. */
typedef struct ticket_set {
    const vt_shared_wait *wait;
    uint32_t count;
    struct queue_place {
        vt_object *object;
        vt_hold *hold; /* After a fatal error, this is what takes the ticket out of the queue. */
        vt_ticket *ticket;
    } places[];
} ticket_set;

/* The parked waiters of this request. Each has its ticket_set as its data, and its handle as the tickets' token. */
typedef struct parked {
    HashTable by_token;
    vt_list in_order;
} parked;

ZEND_TLS parked *waiters;
ZEND_TLS uint64_t spinning_since;

/* The index of the first ticket with a grant, or the count if there is none. */
static uint32_t first_granted(const ticket_set *set)
{
    uint32_t i = 0;
    while (i < set->count &&
           !(vt_arena_contains(set->places[i].ticket) && vt_lock_peek(&set->places[i].ticket->granted))) {
        i++;
    }
    return i;
}

static void wake_if_granted(vt_waiter *waiter)
{
    const ticket_set *set = waiter->data;
    if (first_granted(set) < set->count) {
        vt_wake(waiter, NULL);
    }
}

static vt_waiter *waiter_with_token(uint32_t token)
{
    return waiters ? zend_hash_index_find_ptr(&waiters->by_token, token) : NULL;
}

static void read_token(uint32_t token)
{
    vt_waiter *waiter = waiter_with_token(token);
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

void vt_shared_waits_after_request(void)
{
    if (waiters) {
        zend_hash_destroy(&waiters->by_token);
        efree(waiters);
        waiters = NULL;
    }
}

void vt_shared_waits_deactivate(void)
{
    if (waiters) {
        vt_subscribers_drop(&waiters->in_order);
        vt_shared_waits_after_request();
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

typedef struct spin_subject {
    const vt_shared_wait *wait;
    const vt_object *object;
} spin_subject;

/* A notification ends the spin too: it brings work for other coroutines, or a cancellation. */
static bool should_stop_spinning(const void *subject)
{
    const spin_subject *awaited = subject;
    return awaited->wait->supply(awaited->object) > 0 || vt_notifier_pending();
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

/* False with an exception. */
static bool enter_queues(ticket_set *set, uint32_t token)
{
    for (struct queue_place *place = set->places; place < set->places + set->count; place++) {
        if (!vt_arena_contains(place->object)) {
            return false;
        }
        if ((place->hold = vt_hold_take(place->object))) {
            vt_wait_queue *queue = vt_shared_wait_queue(set->wait, place->object);
            vt_lock_acquire(&queue->lock);
            place->ticket = vt_wait_queue_enter(queue, token);
            vt_shared_wait_unlock(set->wait, place->object);
        }
        if (!place->ticket) {
            zend_throw_error(NULL, "Cannot wait for a Shared object: shared memory is exhausted");
            return false;
        }
    }
    return true;
}

static void park(ticket_set *set, const vt_wait_options *options)
{
    vt_waiter *waiter = vt_wait_begin(set->wait->reason, options->target);
    if (!waiter) {
        return;
    }
    vt_wait_until(waiter, options->deadline);
    vt_wait_cancel_on(waiter, options->cancellation);
    if (!waiters) {
        waiters = emalloc(sizeof(parked));
        zend_hash_init(&waiters->by_token, 0, NULL, NULL, false);
        vt_list_init(&waiters->in_order);
    }
    waiter->data = set;
    zend_hash_index_update_ptr(&waiters->by_token, waiter->std.handle, waiter);
    if (waiter->outcome == VT_WAIT_PENDING) {
        vt_wait_enlist(waiter, &waiters->in_order);
    }
    if (!EG(exception) && enter_queues(set, waiter->std.handle) && vt_notifier_watch_retain()) {
        spinning_since = 0;
        vt_wait_park(waiter, NULL);
        if (vt_arena_contains(set->places[0].object)) {
            vt_notifier_watch_release();
        }
    }
    if (waiters) {
        zend_hash_index_del(&waiters->by_token, waiter->std.handle);
    }
    vt_wait_end(waiter);
}

/* A parked coroutine cannot use its grant while the thread is blocked, so it changes places with the caller. */
static void take_parked_waiters_grant(const ticket_set *set, struct queue_place *own)
{
    vt_wait_queue *queue = vt_shared_wait_queue(set->wait, own->object);
    vt_lock_acquire(&queue->lock);
    vt_ticket *granted = own->ticket->granted ? NULL : vt_wait_queue_find_grant(queue, vt_self_id);
    const vt_waiter *waiter = granted ? waiter_with_token(granted->token) : NULL;
    ticket_set *other = waiter ? waiter->data : NULL;
    for (uint32_t i = 0; other && i < other->count; i++) {
        if (other->places[i].ticket == granted) {
            other->places[i].ticket = own->ticket;
            own->ticket->token = granted->token;
            own->ticket = granted;
            granted->token = NO_TOKEN;
        }
    }
    vt_unlock(&queue->lock);
}

static void block(ticket_set *set, const vt_wait_options *options)
{
    bool waiting = enter_queues(set, NO_TOKEN);
    while (waiting && vt_arena_contains(set->places[0].object)) {
        for (uint32_t i = 0; i < set->count; i++) {
            take_parked_waiters_grant(set, &set->places[i]);
        }
        uint64_t left = vt_time_left(options->deadline);
        if (first_granted(set) < set->count || !left) {
            return;
        }
        vt_notifier_sleep((int)MIN(left / VT_MILLISECOND + 1, INT_MAX));
        vt_notifier_watch_poll();
        waiting = !EG(exception);
    }
}

/* Returns with the queue's lock if it KEEPS its grant; one that it does not keep passes to the next in line. */
static bool exit_queue(const vt_shared_wait *wait, const struct queue_place *place, bool keeps)
{
    vt_hold_drop(place->hold);
    if (!place->ticket) {
        return false;
    }
    vt_wait_queue *queue = vt_shared_wait_queue(wait, place->object);
    vt_lock_acquire(&queue->lock);
    keeps = keeps && place->ticket->granted;
    vt_wait_queue_exit(queue, place->ticket);
    if (!keeps) {
        vt_shared_wait_unlock(wait, place->object);
    }
    return keeps;
}

static bool exit_queues(const ticket_set *set, uint32_t *chosen)
{
    *chosen = EG(exception) ? set->count : first_granted(set);
    for (uint32_t i = 0; i < set->count; i++) {
        if (i != *chosen) {
            exit_queue(set->wait, &set->places[i], false);
        }
    }
    return *chosen < set->count && exit_queue(set->wait, &set->places[*chosen], !EG(exception));
}

/* False whenever the wait ended without a grant. */
static bool wait_once(ticket_set *set, const vt_wait_options *options, uint32_t *chosen)
{
    bool is_sure_to_end = set->wait->is_lock || options->deadline != VT_NEVER;
    if (is_sure_to_end && !vt_wait_can_park()) {
        block(set, options);
    } else {
        park(set, options);
    }
    if (!vt_arena_contains(set->places[0].object)) {
        zend_throw_error(NULL, "Cannot go on waiting for a Shared object in the child of a fork");
        return false;
    }
    return exit_queues(set, chosen);
}

vt_outcome vt_shared_wait_any(const vt_shared_wait *wait, vt_object *const *objects, uint32_t count,
                              const vt_wait_options *options, uint32_t *chosen)
{
    ZEND_ASSERT(count > 0 && !EG(exception) && "a wait needs something to wait for, and may run PHP code");
    /* A grant that was seen can be undone: its maker may die at that moment, or a blocked thread may take it. */
    for (;;) {
        ticket_set *set = safe_emalloc(count, sizeof(struct queue_place), sizeof(ticket_set));
        *set = (ticket_set){wait, count};
        for (uint32_t i = 0; i < count; i++) {
            set->places[i] = (struct queue_place){.object = objects[i]};
        }
        bool acquired = wait_once(set, options, chosen);
        efree(set);
        if (acquired) {
            return VT_ACQUIRED;
        }
        if (EG(exception) || vt_now() >= options->deadline) {
            return EG(exception) ? VT_THROWN : VT_TOO_LATE;
        }
    }
}

vt_outcome vt_shared_wait_park(const vt_shared_wait *wait, vt_object *object, const vt_wait_options *options)
{
    vt_wait_queue *queue = vt_shared_wait_queue(wait, object);
    vt_unlock(&queue->lock);
    if (options->deadline == VT_NO_WAIT) {
        return VT_TOO_LATE;
    }
    if (may_spin(queue) && vt_spin_until(should_stop_spinning, &(spin_subject){wait, object})) {
        vt_lock_acquire(&queue->lock);
        if (vt_wait_queue_admits(queue, wait->supply(object))) {
            return VT_ACQUIRED;
        }
        vt_unlock(&queue->lock);
    }
    uint32_t chosen;
    return vt_shared_wait_any(wait, &object, 1, options, &chosen);
}
