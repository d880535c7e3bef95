/* When a worker has to be replaced for the memory that its tasks have left in it. */
#ifndef VOLTAIC_OFFLOAD_WORKER_MEMORY_H
#define VOLTAIC_OFFLOAD_WORKER_MEMORY_H

#include "ext/compat.h"

typedef struct vt_worker_memory {
    size_t at_start;     /* What a replacement would hold too. */
    size_t last;         /* After the latest task. */
    size_t largest_need; /* The most that a task has taken beyond that. */
    bool was_short;
} vt_worker_memory;

void vt_worker_memory_init(vt_worker_memory *memory);

/* After each task: whether the next one might reach memory_limit. It may run the cycle collector. */
bool vt_worker_memory_is_short(vt_worker_memory *memory);

#endif
