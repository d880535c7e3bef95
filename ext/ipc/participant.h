/*
 * Each thread or process that uses the arena is a participant, and occupies a numbered slot with a notifier.
 *
 *   The application:   vt_ipc_open(), then vt_participant_reserve() for the workers.
 *   A worker thread:   vt_participant_join(slot) ... vt_participant_leave().
 *   A worker process:  vt_participant_attach(descriptors), then the same.
 *   When one has gone: vt_participant_reclaim(slot). Its replacement may then join the same slot.
 *
 * A process can ring only the notifiers that it was given, so reserve every slot before starting the first process.
 */
#ifndef VOLTAIC_IPC_PARTICIPANT_H
#define VOLTAIC_IPC_PARTICIPANT_H

#include "ext/ipc/heap.h"
#include "ext/ipc/notifier.h"
#include "ext/ipc/object.h"

#include <pthread.h>

#define VT_MAX_PARTICIPANTS 1024

/* Lives in the arena. Only ipc/ looks inside. */
typedef struct vt_participant {
    vt_notifier notifier;
    _Alignas(VT_CACHE_LINE) pthread_mutex_t life; /* Robust and held throughout, so the kernel reports a death. */
    _Atomic uint32_t id;
    bool reserved; /* For workers, rather than taken by a thread that came by itself. */
    _Alignas(VT_CACHE_LINE) vt_heap_cache cache;
    vt_holdings holdings;
} vt_participant;

/* NULL until the caller joins, and again in the child of a fork. */
extern VT_THREAD_LOCAL vt_participant *vt_self;

static inline uint32_t vt_slot_of(uint32_t id)
{
    return id % VT_MAX_PARTICIPANTS;
}

static inline uint32_t vt_self_slot(void)
{
    return vt_slot_of(vt_self_id);
}

/* Creates the arena unless there is one, and joins a slot unless the caller has one. */
bool vt_participant_open(void);

/* The first of COUNT new slots in a row, or -1 and no slot at all. Only in the process that created the arena. */
int vt_participant_reserve(uint32_t count);

/* Optional: runs after each reservation, on the thread that made it. */
extern void (*vt_participant_reserved)(void);

/*
 * Writes what a worker process needs, the arena's descriptor and then each slot's notifier, and returns how many.
 * They are borrowed and close on exec. fork() closes them in the child: use posix_spawn(), or pass copies.
 */
size_t vt_participant_descriptors(int descriptors[static VT_MAX_PARTICIPANTS + 1]);

/* Takes over those descriptors, in the same order under any numbers, and makes them close on exec. */
bool vt_participant_attach(const int *descriptors, size_t count);

/* Occupies a reserved slot that is new or reclaimed. Call it before anything else here, on the thread that stays. */
void vt_participant_join(uint32_t slot);

/* Gives up the slot and everything held through it. Call it after the last request has ended. */
void vt_participant_leave(void);

/*
 * The one call to make when a worker has died (never for a thread that is only stuck). It marks the Mutexes that the
 * worker held as corrupted, resets its Onces, ends its waits, drops its holds, and rings every notifier in case it
 * died owing a ring. It runs no PHP, and is harmless after vt_participant_leave(). vt_locks need no such help.
 */
void vt_participant_reclaim(uint32_t slot);

/* Whether the participant with this identity has left or died. */
bool vt_participant_gone(uint32_t id);

/* How many slots have ever been used, and one of them. */
uint32_t vt_participant_count(void);
vt_participant *vt_participant_at(uint32_t slot);

/* This process's descriptor for a slot's notifier. */
int vt_participant_descriptor(uint32_t slot);

#endif
