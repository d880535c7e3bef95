/*
 * A circular buffer with a lock at each end, so that senders and receivers never wait for each other's. An end moves by
 * one store to its position, after it has written or read the slot; there is nothing to undo if it dies.
 */
#ifndef VOLTAIC_SHARED_CHANNEL_H
#define VOLTAIC_SHARED_CHANNEL_H

#include "ext/shared/cell.h"

typedef struct vt_channel_end {
    vt_wait_queue queue;
    /* How far the other end was last seen to let this one go. Until then, its cache line is left alone. */
    _Alignas(VT_CACHE_LINE) uint64_t known_limit;
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t position;
} vt_channel_end;

typedef struct vt_channel {
    vt_container container;
    uint64_t capacity, mask;
    _Atomic bool closed; /* Set under the senders' lock. */
    /* What an interrupted recvMany() gave back, to go out first. Under the receivers' lock. */
    vt_offset returned;
    uint64_t returned_count;
    vt_channel_end senders, receivers;
    vt_cell slots[];
} vt_channel;

/* The items that it buffers. */
uint64_t vt_channel_count(const vt_channel *channel);

/* Closes every channel there is. */
void vt_channels_close(void);

#endif
