/*
 * A coroutine that may hold a lock records which other lock it waits for. Before it does, it follows owners and their
 * records: if they lead back to itself, its wait would close a cycle. An owner that has a record cannot let go of its
 * lock, and records change under one lock, so what the search finds is true.
 */
#include "ext/shared/owner.h"

#include "ext/amp/coroutine_id.h"
#include "ext/shared/errors.h"
#include "ext/wait/wait.h"

/* In place of the id of a coroutine that blocks its thread, and with that all the others. */
#define EVERY_COROUTINE UINT32_MAX

typedef struct lock_wait {
    vt_object object;
    vt_arena_list node;
    uint64_t waiter;
    vt_offset awaited; /* Owned. */
} lock_wait;

/* By all of this participant's coroutines. While it is 0, nobody can be waiting for the caller. */
ZEND_TLS uint64_t locks_held;

static uint64_t identity(uint32_t participant, uint32_t coroutine)
{
    return (uint64_t)participant << 32 | coroutine;
}

static uint64_t caller(void)
{
    return identity(vt_self_id, EG(active_fiber) ? EG(active_fiber)->std.handle : 0);
}

void vt_owner_take(vt_lockable *lockable, vt_lock *lock)
{
    ZEND_ASSERT(!lockable->owner && "the queue admits one owner at a time");
    vt_lock_set(lock, &lockable->owner, caller());
    atomic_store_explicit(&lockable->shown_id, vt_coroutine_id(EG(active_fiber)), memory_order_relaxed);
    locks_held++;
}

void vt_owner_clear(vt_lockable *lockable, vt_lock *lock)
{
    locks_held -= vt_owner_participant(lockable->owner) == vt_self_id;
    vt_lock_set(lock, &lockable->owner, 0);
}

static vt_arena_list *bucket_of(uint64_t waiter)
{
    return &vt_shared_state()
                ->lock_waits[(waiter + (uint64_t)vt_owner_participant(waiter) * 61) % VT_LOCK_WAIT_BUCKETS];
}

/* What WAITER has recorded that it waits for, or NULL. */
static const vt_lockable *awaited_by(uint64_t waiter)
{
    const vt_arena_list *bucket = bucket_of(waiter);
    for (const vt_arena_list *node = bucket; (node = vt_arena_list_next(bucket, node));) {
        const lock_wait *record = VT_CONTAINER(node, lock_wait, node);
        if (record->waiter == waiter) {
            return vt_at(record->awaited);
        }
    }
    return NULL;
}

static bool leads_back_to(uint64_t waiter, const vt_lockable *lockable)
{
    for (uint64_t steps = 0; lockable && steps <= vt_shared_state()->lock_wait_count; steps++) {
        uint64_t owner = vt_lock_peek(&lockable->owner);
        uint64_t owners_thread = identity(vt_owner_participant(owner), EVERY_COROUTINE);
        if (!owner || owner == waiter || owners_thread == waiter) {
            return owner;
        }
        const vt_lockable *next = awaited_by(owners_thread);
        next = next ? next : awaited_by(owner);
        lockable = next == lockable ? NULL : next; /* It has the lock, and is about to drop its record. */
    }
    return false;
}

/* Sets HOLD. False with an exception. */
static bool record_wait(vt_lockable *lockable, vt_hold **hold)
{
    vt_shared_root *root = vt_shared_state();
    lock_wait *record = vt_object_create(VT_KIND_LOCK_WAIT, sizeof(lock_wait));
    if (record) {
        record->node = (vt_arena_list){0};
        record->waiter = vt_wait_can_park() ? caller() : identity(vt_self_id, EVERY_COROUTINE);
        record->awaited = vt_offset_of(lockable);
        vt_object_retain(vt_lockable_object(lockable));
        *hold = vt_hold_take(&record->object);
        vt_object_release(&record->object);
    }
    if (!*hold) {
        vt_shared_throw_exhausted();
        return false;
    }
    vt_lock_acquire(&root->lock_waits_lock);
    bool is_cycle = leads_back_to(record->waiter, lockable);
    if (!is_cycle) {
        vt_arena_list_add(&root->lock_waits_lock, bucket_of(record->waiter), &record->node);
        vt_lock_set(&root->lock_waits_lock, &root->lock_wait_count, root->lock_wait_count + 1);
    }
    vt_unlock(&root->lock_waits_lock);
    if (is_cycle && vt_lock_peek(&lockable->owner) == caller()) {
        vt_shared_throw_deadlock(lockable->container.shared.object.kind == VT_KIND_MUTEX
                                     ? "this coroutine holds the lock already"
                                     : "called again from inside its own factory");
    } else if (is_cycle) {
        vt_shared_throw_deadlock(vt_wait_can_park() ? "its holder is waiting for a lock that this coroutine holds"
                                                    : "its holder cannot go on while this code, which PHP does not "
                                                      "allow to suspend, blocks the thread");
    }
    return !is_cycle;
}

static void destroy_record(vt_object *object)
{
    const lock_wait *record = (lock_wait *)object;
    vt_shared_root *root = vt_shared_state();
    vt_lock_acquire(&root->lock_waits_lock);
    if (record->node.next) {
        vt_arena_list_remove(&root->lock_waits_lock, &record->node);
        vt_lock_set(&root->lock_waits_lock, &root->lock_wait_count, root->lock_wait_count - 1);
    }
    vt_unlock(&root->lock_waits_lock);
    vt_object_release(vt_at(record->awaited));
}

vt_outcome vt_lockable_wait(vt_lockable *lockable, const vt_shared_wait *wait, const vt_wait_options *options,
                            vt_hold **record)
{
    if (locks_held && !record_wait(lockable, record)) {
        return VT_THROWN;
    }
    return vt_shared_wait_acquire(wait, vt_lockable_object(lockable), options);
}

bool vt_lock_holder_of(const zend_object *object, vt_lock_holder *holder)
{
    const vt_handle *handle = vt_is_handle(object) ? vt_handle_from(object) : NULL;
    if (!handle || !vt_handle_usable(handle) ||
        (handle->object->kind != VT_KIND_MUTEX && handle->object->kind != VT_KIND_ONCE)) {
        return false;
    }
    const vt_lockable *lockable = (const vt_lockable *)handle->object;
    uint64_t owner = vt_lock_peek(&lockable->owner);
    uint32_t participant = vt_owner_participant(owner);
    holder->thread = participant == vt_self_id ? 0 : vt_participant_at(vt_slot_of(participant))->thread;
    holder->coroutine = lockable->shown_id;
    return owner;
}

void vt_owners_startup(void)
{
    vt_kinds[VT_KIND_LOCK_WAIT].destroy = destroy_record;
}
