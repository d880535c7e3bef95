/* Which watcher would wake a coroutine. Nothing records that, so it is worked out from what callbacks refer to. */
#ifndef VOLTAIC_INSPECT_WAKE_SOURCES_H
#define VOLTAIC_INSPECT_WAKE_SOURCES_H

#include "ext/revolt/watchers.h"

typedef struct vt_wake_source {
    const vt_watcher *watcher; /* NULL if none is near. */
    uint32_t distance;         /* How many references lead from its callback to the object. */
} vt_wake_source;

/* The nearest watcher to each object, by handle. Good until PHP code runs; the caller calls free(). */
vt_wake_source *vt_wake_sources_find(void);

/* Calls VISIT with the watchers of all this thread's drivers, in no particular order. */
void vt_watchers_visit(void (*visit)(const vt_watcher *watcher, void *context), void *context);

#endif
