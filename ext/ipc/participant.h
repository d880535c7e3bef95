/*
 * Each thread or process that uses the arena is a participant, and occupies a numbered slot with a notifier.
 *
 *   The application:   vt_ipc_open(), then vt_participant_reserve() for the workers.
 *   A worker thread:   vt_participant_join(slot) ... vt_participant_leave().
 *   A worker process:  vt_participant_attach(descriptors), then the same.
 *   When one has gone: vt_participant_reclaim(slot). Its replacement may then join the same slot.
 *
 * A process can notify only the notifiers that it was given, so reserve every slot before starting the first process.
 */
#ifndef VOLTAIC_IPC_PARTICIPANT_H
#define VOLTAIC_IPC_PARTICIPANT_H

#include "ext/ipc/heap.h"
#include "ext/ipc/notifier.h"
#include "ext/ipc/object.h"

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
 * worker held as corrupted, resets its Onces, ends its waits, drops its holds, and notifies everyone in case it
 * died owing a notification. It runs no PHP, and is harmless after vt_participant_leave(). vt_locks need no such help.
 */
void vt_participant_reclaim(uint32_t slot);

/* Before killing a worker on purpose. It has not crashed, so the Mutexes that it holds keep their last values. */
static inline void vt_participant_mark_stopped(uint32_t slot)
{
    vt_participant_at(slot)->stopped = true;
}

#endif
