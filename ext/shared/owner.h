/* The coroutine that holds a Mutex or runs a factory, and waiting for it without a deadlock. */
#ifndef VOLTAIC_SHARED_OWNER_H
#define VOLTAIC_SHARED_OWNER_H

#include "ext/shared/graph.h"

/* The first member of a Mutex and of a Once. */
typedef struct vt_lockable {
    vt_container container;
    uint64_t owner; /* Participant's identity << 32 | fiber's handle, or 0. Changed under the object's own lock. */
    _Atomic uint32_t shown_id; /* The owner's vt_coroutine_id(). */
} vt_lockable;

static zend_always_inline vt_object *vt_lockable_object(vt_lockable *lockable)
{
    return &lockable->container.shared.object;
}

static inline uint32_t vt_owner_participant(uint64_t owner)
{
    return (uint32_t)(owner >> 32);
}

void vt_owners_startup(void);

/* Both under LOCK, the object's own. */
void vt_owner_take(vt_lockable *lockable, vt_lock *lock);
void vt_owner_clear(vt_lockable *lockable, vt_lock *lock);

/* The rest of vt_lockable_acquire(), for a caller that has tried without waiting. */
vt_outcome vt_lockable_wait(vt_lockable *lockable, const vt_shared_wait *wait, const vt_wait_options *options,
                            vt_hold **record);

/*
 * vt_shared_wait_acquire(), except that a wait which could never end throws a DeadlockException. Drop the hold that it
 * leaves in RECORD, which may be NULL, after unlocking and before running PHP code.
 */
static zend_always_inline vt_outcome vt_lockable_acquire(vt_lockable *lockable, const vt_shared_wait *wait,
                                                         const vt_wait_options *options, vt_hold **record)
{
    *record = NULL;
    vt_outcome outcome = vt_shared_wait_acquire(wait, vt_lockable_object(lockable), VT_WITHOUT_WAITING);
    return outcome == VT_ACQUIRED || options->deadline == VT_NO_WAIT
               ? outcome
               : vt_lockable_wait(lockable, wait, options, record);
}

typedef struct vt_lock_holder {
    pid_t thread;       /* 0 for the caller's own. A process's is its process id. */
    uint32_t coroutine; /* 0 for {main}. */
} vt_lock_holder;

/* For dumps: who holds OBJECT, if that is a Mutex or a Once and anybody does. */
bool vt_lock_holder_of(const zend_object *object, vt_lock_holder *holder);

#endif
