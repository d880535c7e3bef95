/*
 * The arena's allocator. Any participant may free what another allocated. A death inside it loses a few blocks and
 * damages nothing. Both calls may be made while holding a vt_lock, but a rollback does not undo them: allocate
 * before linking, and free after vt_unlock() or vt_lock_commit().
 */
#ifndef VOLTAIC_IPC_HEAP_H
#define VOLTAIC_IPC_HEAP_H

#include "ext/ipc/arena.h"

/* Uninitialised; aligned to 16, and to a cache line if SIZE is a multiple of one. NULL when the arena is full. */
void *vt_heap_alloc(size_t size);
void *vt_heap_zalloc(size_t size);
void vt_heap_free(void *block);

/* The rest is for participant.c. */

#define VT_HEAP_SMALL_CLASSES 40

/* The free small blocks that one participant keeps to itself. They pass to its slot's next occupant. */
typedef struct vt_heap_cache {
    vt_offset active[VT_HEAP_SMALL_CLASSES];
    vt_offset spare[VT_HEAP_SMALL_CLASSES]; /* A full batch, so that hovering around one does not reach the depot. */
} vt_heap_cache;

bool vt_heap_create(void);

#endif
