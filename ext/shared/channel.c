#include "ext/shared/channel.h"

/* In the list of what vt_channel_give_back() has put back. */
typedef struct returned_item {
    vt_offset next;
    vt_cell cell;
} returned_item;

static uint64_t in_buffer(const vt_channel *channel)
{
    uint64_t received = channel->receivers.position; /* First, so that it cannot be ahead. */
    uint64_t count = channel->senders.position - received;
    return MIN(count, channel->capacity);
}

uint64_t vt_channel_count(const vt_channel *channel)
{
    return in_buffer(channel) + vt_lock_peek(&channel->returned_count);
}

static uint64_t room(const vt_object *object)
{
    const vt_channel *channel = (const vt_channel *)object;
    return channel->closed ? VT_SUPPLY_ENDED : channel->capacity - in_buffer(channel);
}

static uint64_t items(const vt_object *object)
{
    const vt_channel *channel = (const vt_channel *)object;
    return channel->closed ? VT_SUPPLY_ENDED : vt_channel_count(channel);
}

static const vt_shared_wait sending = {offsetof(vt_channel, senders.queue), room, "channel send", false};
static const vt_shared_wait receiving = {offsetof(vt_channel, receivers.queue), items, "channel receive", false};

static vt_object *object_of(vt_channel *channel)
{
    return &channel->container.shared.object;
}

static zend_always_inline uint64_t position_of(const vt_channel_end *end)
{
    return atomic_load_explicit(&end->position, memory_order_relaxed);
}

/* Ends a wait at one end of CHANNEL, whose lock the caller has if it was VT_ACQUIRED. */
static vt_transfer after_wait(vt_channel *channel, bool sends, vt_outcome outcome, const vt_wait_options *options)
{
    if (outcome == VT_THROWN) {
        return VT_TRANSFER_THROWN;
    }
    if (outcome == VT_TOO_LATE) {
        return options->deadline == VT_NO_WAIT ? VT_TRANSFER_WOULD_WAIT : VT_TRANSFER_TIMEOUT;
    }
    ZEND_ASSERT(channel && "a select has no channel only if it acquired none");
    if (sends) {
        channel->senders.known_limit = channel->receivers.position + channel->capacity;
    } else {
        channel->receivers.known_limit = channel->senders.position;
    }
    return VT_TRANSFER_OK;
}

/* Takes an end's lock when there is room or an item for the caller, or the channel is closed. */
static zend_always_inline vt_transfer enter(vt_channel *channel, bool sends, const vt_wait_options *options)
{
    vt_channel_end *end = sends ? &channel->senders : &channel->receivers;
    vt_lock_acquire(&end->queue.lock);
    if (EXPECTED(position_of(end) < end->known_limit && !end->queue.first)) {
        return VT_TRANSFER_OK;
    }
    const vt_shared_wait *wait = sends ? &sending : &receiving;
    vt_outcome outcome = vt_wait_queue_admits(&end->queue, wait->supply(object_of(channel)))
                             ? VT_ACQUIRED
                             : vt_shared_wait_park(wait, object_of(channel), options);
    return after_wait(channel, sends, outcome, options);
}

/* Moves an end on by one and unlocks it; then lets the other end's waiters know. */
static zend_always_inline void advance(vt_channel *channel, vt_channel_end *end, const vt_shared_wait *opposite)
{
    end->position = position_of(end) + 1;
    vt_unlock(&end->queue.lock);
    if (UNEXPECTED(__atomic_load_n(&vt_shared_wait_queue(opposite, object_of(channel))->waiting, __ATOMIC_SEQ_CST))) {
        vt_shared_wait_notify(opposite, object_of(channel));
    }
}

vt_transfer vt_channel_send(vt_channel *channel, vt_draft *draft, const vt_wait_options *options)
{
    vt_transfer status = enter(channel, true, options);
    if (status != VT_TRANSFER_OK) {
        return status;
    }
    if (channel->closed) {
        vt_unlock(&channel->senders.queue.lock);
        return VT_TRANSFER_CLOSED;
    }
    channel->slots[position_of(&channel->senders) & channel->mask] = vt_draft_take(draft);
    vt_shared_count(channel->container.has_series, VT_EVENT_ITEM_SENT, 1);
    advance(channel, &channel->senders, &receiving);
    return VT_TRANSFER_OK;
}

/* Unlocks the receivers' end. */
static vt_cell take_returned(vt_channel *channel)
{
    vt_lock *lock = &channel->receivers.queue.lock;
    returned_item *item = vt_at(channel->returned);
    vt_cell cell = item->cell;
    vt_lock_set(lock, &channel->returned, item->next);
    vt_lock_set(lock, &channel->returned_count, channel->returned_count - 1);
    vt_unlock(lock);
    vt_heap_free(item);
    return cell;
}

/* Unlocks the receivers' end. False if the channel is closed and empty. */
static zend_always_inline bool take_cell(vt_channel *channel, vt_cell *cell)
{
    vt_channel_end *end = &channel->receivers;
    if (UNEXPECTED(channel->returned)) {
        *cell = take_returned(channel);
    } else if (position_of(end) < end->known_limit) {
        *cell = channel->slots[position_of(end) & channel->mask];
        advance(channel, end, &sending);
    } else {
        vt_unlock(&end->queue.lock);
        return false;
    }
    return true;
}

static void count_dropped(vt_channel *channel)
{
    channel->dropped++;
    vt_shared_count(channel->container.has_series, VT_EVENT_ITEM_DROPPED, 1);
}

static zend_always_inline vt_transfer take_item(vt_channel *channel, vt_draft *item)
{
    vt_cell cell;
    if (!take_cell(channel, &cell)) {
        return VT_TRANSFER_CLOSED;
    }
    if (UNEXPECTED(!vt_draft_adopt(item, cell))) {
        count_dropped(channel);
        return VT_TRANSFER_THROWN;
    }
    return VT_TRANSFER_OK;
}

vt_transfer vt_channel_receive(vt_channel *channel, const vt_wait_options *options, vt_draft *item)
{
    vt_transfer status = enter(channel, false, options);
    return status == VT_TRANSFER_OK ? take_item(channel, item) : status;
}

/* Where a select starts to look. Any regular order could starve a channel. */
static uint32_t random_below(uint32_t bound)
{
    ZEND_TLS uint64_t state;
    state = state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((state >> 32) * bound >> 32);
}

vt_transfer vt_channel_select(vt_channel *const *channels, uint32_t count, const vt_wait_options *options,
                              uint32_t *chosen, vt_draft *item)
{
    for (uint32_t start = random_below(count), tried = 0; tried < count; tried++) {
        *chosen = (start + tried) % count;
        vt_transfer status = vt_channel_receive(channels[*chosen], VT_WITHOUT_WAITING, item);
        if (status != VT_TRANSFER_WOULD_WAIT) {
            return status;
        }
    }
    vt_outcome outcome = vt_shared_wait_any(&receiving, (vt_object *const *)channels, count, options, chosen);
    vt_channel *channel = outcome == VT_ACQUIRED ? channels[*chosen] : NULL;
    vt_transfer status = after_wait(channel, false, outcome, options);
    return status == VT_TRANSFER_OK ? take_item(channel, item) : status;
}

void vt_channel_give_back(vt_channel *channel, vt_draft *items, size_t count)
{
    if (!vt_arena_contains(channel)) {
        return;
    }
    vt_lock *lock = &channel->receivers.queue.lock;
    while (count-- > 0) {
        returned_item *returned = vt_heap_alloc(sizeof(returned_item));
        if (!returned) {
            vt_draft_discard(&items[count]);
            count_dropped(channel);
            continue;
        }
        vt_lock_acquire(lock);
        *returned = (returned_item){channel->returned, vt_draft_take(&items[count])};
        vt_lock_set(lock, &channel->returned, vt_offset_of(returned));
        vt_lock_set(lock, &channel->returned_count, channel->returned_count + 1);
        vt_unlock(lock);
    }
    vt_shared_wait_notify(&receiving, object_of(channel));
}

/* An item that cannot be rebuilt, as when its class is missing, would block the channel if it stayed. */
void vt_channel_deliver_failed(vt_channel *channel, vt_draft *items, size_t count, size_t failed)
{
    if (vt_arena_contains(channel) && !vt_is_interrupted()) {
        vt_draft_discard(&items[failed]);
        count_dropped(channel);
        memmove(items + failed, items + failed + 1, (--count - failed) * sizeof(vt_draft));
    }
    vt_channel_give_back(channel, items, count);
}

/* Returns whether it was open. Its waiters have still to be told. */
static bool shut(vt_channel *channel)
{
    vt_lock_acquire(&channel->senders.queue.lock);
    bool was_closed = atomic_exchange(&channel->closed, true);
    vt_unlock(&channel->senders.queue.lock);
    return !was_closed;
}

bool vt_channel_close(vt_channel *channel)
{
    bool was_open = shut(channel);
    vt_shared_wait_notify(&receiving, object_of(channel));
    vt_shared_wait_notify(&sending, object_of(channel));
    return was_open;
}

void vt_channel_destroy(vt_object *object)
{
    vt_channel *channel = (vt_channel *)object;
    vt_container_destroy(&channel->container);
    vt_cell cell;
    while (enter(channel, false, VT_WITHOUT_WAITING) == VT_TRANSFER_OK && take_cell(channel, &cell)) {
        vt_cell_release(cell);
        vt_shared_count(false, VT_EVENT_ITEM_DROPPED, 1); /* Its own series has ended. */
    }
}

void vt_channel_abandon(vt_object *object, uint32_t participant)
{
    vt_shared_wait_abandon(&sending, object, participant);
    vt_shared_wait_abandon(&receiving, object, participant);
}

static void close_at_shutdown(vt_container *container, ZEND_ATTRIBUTE_UNUSED void *context)
{
    if (container->shared.object.kind == VT_KIND_CHANNEL && shut((vt_channel *)container)) {
        /* This wakes no coroutine here, which could run PHP code under the graph's lock. */
        vt_channel_abandon(&container->shared.object, VT_NO_PARTICIPANT);
    }
}

void vt_channels_close(void)
{
    vt_graph_visit(close_at_shutdown, NULL);
}
