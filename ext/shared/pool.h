#ifndef VOLTAIC_SHARED_POOL_H
#define VOLTAIC_SHARED_POOL_H

#include "ext/shared/cell.h"
#include "ext/shared/pool_counts.h"

/* A callback as other participants get it. */
typedef struct vt_portable_callback {
    enum {
        VT_CALLBACK_VALUE, /* Such as a function's name, or empty for none. */
        VT_CALLBACK_CLOSURE,
        VT_CALLBACK_REFUSED, /* The cell says why it cannot cross. */
    } form;
    vt_cell cell;
} vt_portable_callback;

typedef struct vt_pool {
    vt_container container;
    vt_offset counts;      /* Owned. */
    uint64_t idle_timeout; /* A duration, or VT_NEVER. */
    vt_portable_callback factory, destroy;
} vt_pool;

#endif
