/* Which watcher would wake a coroutine. Nothing records that, so it is worked out from what callbacks refer to. */
#ifndef VOLTAIC_INSPECT_WAKERS_H
#define VOLTAIC_INSPECT_WAKERS_H

#include "ext/revolt/watchers.h"

typedef struct vt_waker {
    const vt_watcher *watcher; /* NULL if none is near. */
    uint32_t distance;         /* How many references lead from its callback to the object. */
} vt_waker;

/* The nearest watcher to each object, by handle. Good until PHP code runs; the caller calls free(). */
vt_waker *vt_wakers_find(void);

/* Calls VISIT with the watchers of all this thread's drivers, in no particular order. */
void vt_watchers_visit(void (*visit)(const vt_watcher *watcher, void *context), void *context);

#endif
