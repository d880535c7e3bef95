#include "ext/ipc/lock.h"

#include <sched.h>
#include <time.h>

#define SPINS 40
#define YIELDS 4

/* Safe to repeat, should the caller die here too. */
static void roll_back(vt_lock *lock)
{
    for (uint32_t change = lock->changes; change-- > 0;) {
        uint64_t *word = (uint64_t *)((char *)lock + lock->journal[change].distance);
        __atomic_store_n(word, lock->journal[change].before, __ATOMIC_RELAXED);
    }
    vt_lock_commit(lock);
}

/*
 * Nobody wakes a waiter: that keeps unlocking to a plain store, and no wake-up is lost if the holder dies.
 * Sections are so short that a wait outlasts the spin only when the holder has lost its core, is resizing a table, or
 * is dead.
 */
void vt_lock_contend(vt_lock *lock)
{
    for (uint64_t attempt = 0;; attempt++) {
        uint32_t holder = atomic_load_explicit(&lock->holder, memory_order_relaxed);
        assert(holder != vt_self_id && "the lock is not re-entrant, and is for participants");
        if (!holder || (attempt >= SPINS && vt_participant_gone(holder))) {
            if (atomic_compare_exchange_strong(&lock->holder, &holder, vt_self_id)) {
                roll_back(lock);
                return;
            }
        } else if (attempt < SPINS) {
            /* Staying away for longer each time lets the holder keep its cache lines. */
            for (uint64_t turn = 0; turn <= attempt; turn++) {
                vt_relax();
            }
        } else if (attempt < SPINS + YIELDS) {
            sched_yield();
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
        }
    }
}
