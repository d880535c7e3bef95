/* Workers outlive requests, but the classes that they have loaded must not outlive a change to their files. */
#ifndef VOLTAIC_TRANSFER_SOURCE_CHANGES_H
#define VOLTAIC_TRANSFER_SOURCE_CHANGES_H

#include "ext/compat.h"

typedef struct vt_sources {
    struct timespec since; /* By the clock that stamps files. */
    uint64_t next_check;
} vt_sources;

void vt_sources_init(vt_sources *sources);

/* Whether an included file has changed or gone. It skips checks that would take over a hundredth of the time. */
bool vt_sources_changed(vt_sources *sources);

#endif
