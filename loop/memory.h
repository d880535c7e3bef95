#ifndef VOLTAIC_LOOP_MEMORY_H
#define VOLTAIC_LOOP_MEMORY_H

#include <stdio.h>
#include <stdlib.h>

/* Ends the process if memory has run out, as PHP's own persistent allocations do. */
static inline void *vt_reallocate(void *array, size_t count, size_t size)
{
    array = reallocarray(array, count, size);
    if (!array) {
        perror("Voltaic");
        _Exit(1);
    }
    return array;
}

#endif
