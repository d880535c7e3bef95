/*
 * A circular buffer with a lock at each end, so that senders and receivers never wait for each other's. An end moves by
 * one store to its position, after it has written or read the slot; there is nothing to undo if it dies.
 */
#ifndef VOLTAIC_SHARED_CHANNEL_H
#define VOLTAIC_SHARED_CHANNEL_H

#include "ext/shared/cell.h"
#include "ext/shared/result.h"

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
    /* What an interrupted receive gave back, to go out first. Under the receivers' lock. */
    vt_offset returned;
    uint64_t returned_count;
    _Atomic uint64_t dropped;
    vt_channel_end senders, receivers;
    vt_cell slots[];
} vt_channel;

/* The items that it buffers. */
uint64_t vt_channel_count(const vt_channel *channel);

/* In each of these the caller has a handle on the channel. */

/* Takes the draft's cell if it returns VT_TRANSFER_OK. */
vt_transfer vt_channel_send(vt_channel *channel, vt_draft *draft, const vt_wait_options *options);

/* With VT_TRANSFER_OK, these set ITEM, for the caller to pass to vt_channel_deliver() or vt_channel_give_back(). */
vt_transfer vt_channel_receive(vt_channel *channel, const vt_wait_options *options, vt_draft *item);
vt_transfer vt_channel_select(vt_channel *const *channels, uint32_t count, const vt_wait_options *options,
                              uint32_t *chosen, vt_draft *item);

/* Puts the items back at the front, in their order. */
void vt_channel_give_back(vt_channel *channel, vt_draft *items, size_t count);

/* The slow part of vt_channel_deliver(). */
void vt_channel_deliver_failed(vt_channel *channel, vt_draft *items, size_t count, size_t failed);

/* Turns the items into VALUES. False with an exception: then they go back, except one that cannot be rebuilt here. */
static zend_always_inline bool vt_channel_deliver(vt_channel *channel, vt_draft *items, size_t count, zval *values)
{
    for (size_t i = 0; i < count; i++) {
        if (UNEXPECTED(!vt_draft_read(&items[i], &values[i]))) {
            vt_channel_deliver_failed(channel, items, count, i);
            while (i-- > 0) {
                vt_clear_value(&values[i]);
            }
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        vt_draft_discard(&items[i]);
    }
    return true;
}

/* Returns whether it was open. */
bool vt_channel_close(vt_channel *channel);

/* The hooks of its kind. */
void vt_channel_destroy(vt_object *object);
void vt_channel_abandon(vt_object *object, uint32_t participant);

/* Closes every channel there is. */
void vt_channels_close(void);

#endif
