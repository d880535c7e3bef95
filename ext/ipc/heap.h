/*
 * The arena's allocator. Any participant may free what another allocated. A death inside it loses a few blocks and
 * damages nothing. Both calls may be made while holding a vt_lock, but a rollback does not undo them: allocate
 * before linking, and free after vt_unlock() or vt_lock_commit().
 */
#ifndef VOLTAIC_IPC_HEAP_H
#define VOLTAIC_IPC_HEAP_H

#include "ext/ipc/chunks.h"

/*
 * Uninitialised; aligned to 16, and to a cache line if SIZE is a multiple of one. NULL with ENOMEM when the arena is
 * full, and with EDQUOT at the heap's limit.
 */
void *vt_heap_alloc_in(vt_heap heap, size_t size);

static inline void *vt_heap_alloc(size_t size)
{
    return vt_heap_alloc_in(VT_HEAP_GENERAL, size);
}

void *vt_heap_zalloc(size_t size);
void vt_heap_free(void *block);

/* The rest is for participant.c. */

void vt_heap_create(void);
void vt_heap_join(void);

/* Gives back the free blocks that a slot keeps to itself. The slot is the caller's, or has no occupant. */
void vt_heap_flush(uint32_t slot);

#endif
