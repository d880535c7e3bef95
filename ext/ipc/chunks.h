/*
 * The arena's memory in runs of chunks, for heap.c. A run is a power of two of them, and only the pages that were
 * asked for cost memory. A freed run keeps its pages for a while, and then gives them back to the system.
 */
#ifndef VOLTAIC_IPC_CHUNKS_H
#define VOLTAIC_IPC_CHUNKS_H

#include "ext/ipc/arena_list.h"

/* No chunk serves both, so the memory that each really takes is known. */
typedef enum vt_heap {
    VT_HEAP_GENERAL,
    VT_HEAP_STORED, /* Shared objects and their values. */
    VT_HEAP_COUNT
} vt_heap;

/* Describes the first chunk of a run. */
typedef struct vt_chunk {
    vt_arena_list node;   /* Among the free runs that have pages, or among heap.c's chunks that have free blocks. */
    uint64_t free_blocks; /* heap.c's. */
    uint32_t pages;       /* How many, from its start, may be real memory. */
    uint8_t heap, order;  /* The run has 2 ** ORDER chunks. */
    uint8_t size_class;   /* heap.c's. */
} vt_chunk;

void vt_chunks_create(void);

/* Room for SIZE bytes. 0 with ENOMEM when the arena is full, and with EDQUOT at the heap's limit. */
vt_offset vt_run_alloc(vt_heap heap, size_t size);
void vt_run_free(vt_offset start);

vt_chunk *vt_chunk_at(vt_offset offset);
vt_offset vt_chunk_start(const vt_chunk *chunk);

/* The real memory that a heap takes, with its free blocks. */
uint64_t vt_heap_footprint(vt_heap heap);

/* Keeps the footprint within BYTES, plus VT_HEAP_ALLOWANCE for the free blocks of each participant. */
void vt_heap_set_limit(vt_heap heap, uint64_t bytes);

#define VT_HEAP_ALLOWANCE ((uint64_t)4 << 20)

#endif
