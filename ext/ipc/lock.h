/*
 * A lock for short critical sections over arena memory, which survives its holder's death.
 *
 * Change what it guards with vt_lock_set(). If the holder dies, the next vt_lock_acquire() undoes the changes made
 * since the last commit, so a section happens whole or not at all. Plain stores suit memory that nothing links to yet.
 *
 * It blocks the thread and is not re-entrant. While holding it, never call PHP, use the request's heap (memory_limit
 * bails out), park, or release an object.
 */
#ifndef VOLTAIC_IPC_LOCK_H
#define VOLTAIC_IPC_LOCK_H

#include "ext/ipc/slots.h"

#include <assert.h>

/* The most vt_lock_set() calls between two commits. */
#define VT_LOCK_JOURNAL 11

/* Lives in the arena. All zeroes is an unlocked lock, and it needs no destruction. */
typedef struct vt_lock {
    _Atomic uint32_t holder;
    uint32_t changes;
    struct {
        int64_t distance; /* From the lock to the word. */
        uint64_t before;
    } journal[VT_LOCK_JOURNAL];
} vt_lock;

void vt_lock_contend(vt_lock *lock);

/* A process can be killed between any two instructions: this keeps the compiler from reordering stores around it. */
static inline void vt_order_stores(void)
{
    atomic_signal_fence(memory_order_seq_cst);
}

static inline void vt_lock_acquire(vt_lock *lock)
{
    uint32_t nobody = 0;
    if (!atomic_compare_exchange_strong_explicit(&lock->holder, &nobody, vt_self_id, memory_order_acquire,
                                                 memory_order_relaxed)) {
        vt_lock_contend(lock);
    }
}

/* Stores VALUE in WORD, which is in the arena. */
static inline void vt_lock_set(vt_lock *lock, uint64_t *word, uint64_t value)
{
    uint32_t change = lock->changes;
    assert(change < VT_LOCK_JOURNAL && "a longer section must commit on its way");
    lock->journal[change].distance = (char *)word - (char *)lock;
    lock->journal[change].before = *word;
    vt_order_stores();
    lock->changes = change + 1;
    vt_order_stores();
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

/* Reads, without the lock, a word that vt_lock_set() writes. The answer is a hint: it may yet be undone. */
static inline uint64_t vt_lock_peek(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

/* Makes the changes so far final, and keeps the lock. */
static inline void vt_lock_commit(vt_lock *lock)
{
    vt_order_stores();
    lock->changes = 0;
    vt_order_stores();
}

static inline void vt_unlock(vt_lock *lock)
{
    vt_lock_commit(lock);
    atomic_store_explicit(&lock->holder, 0, memory_order_release);
}

/*
 * Starts to fetch the cache lines of memory that another core has touched and the caller is about to write, so that
 * their delays overlap. Any address will do.
 */
static inline void vt_prefetch_for_write(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += VT_CACHE_LINE) {
#if defined(__x86_64__)
        /* For the baseline processor, __builtin_prefetch() only fetches for reading. */
        __asm__ volatile("prefetchw (%0)" : : "r"((const char *)start + offset));
#else
        __builtin_prefetch((const char *)start + offset, 1);
#endif
    }
}

/* One turn of a busy wait. */
static inline void vt_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

#endif
