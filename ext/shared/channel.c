#include "ext/shared/channel.h"

#include "ext/shared/errors.h"
#include "ext/shared/result.h"

#include "ext/shared/channel_arginfo.h"

/* The most that a unit of capacity can take, since the buffer's length is rounded up to a power of two. */
#define BYTES_PER_SLOT (2 * (zend_long)sizeof(vt_cell))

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

static const vt_shared_wait sending = {offsetof(vt_channel, senders.queue), room, "channel send"};
static const vt_shared_wait receiving = {offsetof(vt_channel, receivers.queue), items, "channel receive"};

static vt_object *object_of(vt_channel *channel)
{
    return &channel->container.shared.object;
}

static zend_always_inline uint64_t position_of(const vt_channel_end *end)
{
    return atomic_load_explicit(&end->position, memory_order_relaxed);
}

/* Takes an end's lock when there is room or an item for the caller, or the channel is closed. */
static zend_always_inline vt_transfer enter(vt_channel *channel, bool sends, uint64_t deadline)
{
    vt_channel_end *end = sends ? &channel->senders : &channel->receivers;
    vt_lock_acquire(&end->queue.lock);
    if (EXPECTED(position_of(end) < end->known_limit && !end->queue.first)) {
        return VT_TRANSFER_OK;
    }
    const vt_shared_wait *wait = sends ? &sending : &receiving;
    vt_outcome outcome = vt_wait_queue_admits(&end->queue, wait->supply(object_of(channel)))
                             ? VT_ACQUIRED
                             : vt_shared_wait_park(wait, object_of(channel), deadline);
    if (outcome == VT_ACQUIRED) {
        end->known_limit = sends ? channel->receivers.position + channel->capacity : channel->senders.position;
        return VT_TRANSFER_OK;
    }
    if (outcome == VT_THROWN) {
        return VT_TRANSFER_THROWN;
    }
    return deadline == VT_NO_WAIT ? VT_TRANSFER_WOULD_WAIT : VT_TRANSFER_TIMEOUT;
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

static zend_always_inline vt_transfer send_draft(vt_channel *channel, vt_draft *draft, uint64_t deadline)
{
    vt_transfer status = enter(channel, true, deadline);
    if (status != VT_TRANSFER_OK) {
        return status;
    }
    if (channel->closed) {
        vt_unlock(&channel->senders.queue.lock);
        return VT_TRANSFER_CLOSED;
    }
    channel->slots[position_of(&channel->senders) & channel->mask] = vt_draft_take(draft);
    vt_shared_count(VT_EVENT_ITEM_SENT, 1);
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

static zend_always_inline vt_transfer receive_cell(vt_channel *channel, uint64_t deadline, vt_cell *cell)
{
    vt_channel_end *end = &channel->receivers;
    vt_transfer status = enter(channel, false, deadline);
    if (status != VT_TRANSFER_OK) {
        return status;
    }
    if (UNEXPECTED(channel->returned)) {
        *cell = take_returned(channel);
    } else if (position_of(end) < end->known_limit) {
        *cell = channel->slots[position_of(end) & channel->mask];
        advance(channel, end, &sending);
    } else {
        vt_unlock(&end->queue.lock);
        return VT_TRANSFER_CLOSED;
    }
    return VT_TRANSFER_OK;
}

static zend_always_inline vt_transfer receive_value(vt_channel *channel, uint64_t deadline, zval *value)
{
    vt_cell cell;
    vt_transfer status = receive_cell(channel, deadline, &cell);
    if (status != VT_TRANSFER_OK || vt_cell_consume(cell, value)) {
        return status;
    }
    /* An item that cannot be rebuilt, as when its class is missing, would block the channel if it stayed. */
    if (vt_arena_contains(channel)) {
        vt_shared_count(VT_EVENT_ITEM_DROPPED, 1);
    }
    return VT_TRANSFER_THROWN;
}

/* Puts the values of a list back at the front. */
static void give_back(vt_channel *channel, HashTable *values)
{
    vt_lock *lock = &channel->receivers.queue.lock;
    for (uint32_t index = zend_hash_num_elements(values); index-- > 0;) {
        vt_draft draft;
        returned_item *item = NULL;
        if (vt_draft_make(&draft, zend_hash_index_find(values, index), &channel->container, VT_VALUE_MAX_SIZE) &&
            (item = vt_heap_alloc(sizeof(returned_item)))) {
            vt_lock_acquire(lock);
            *item = (returned_item){channel->returned, vt_draft_take(&draft)};
            vt_lock_set(lock, &channel->returned, vt_offset_of(item));
            vt_lock_set(lock, &channel->returned_count, channel->returned_count + 1);
            vt_unlock(lock);
        }
        vt_draft_discard(&draft);
        vt_shared_count(VT_EVENT_ITEM_DROPPED, !item);
    }
    vt_shared_wait_notify(&receiving, object_of(channel));
}

static zend_always_inline void send_one(INTERNAL_FUNCTION_PARAMETERS, bool timed, uint64_t deadline)
{
    zval *value;
    zend_long milliseconds = 0;
    ZEND_PARSE_PARAMETERS_START(1 + timed, 1 + timed)
        Z_PARAM_ZVAL(value)
        if (timed) {
            Z_PARAM_LONG(milliseconds)
        }
    ZEND_PARSE_PARAMETERS_END();
    vt_draft draft;
    vt_channel *channel = !timed || vt_shared_deadline(milliseconds, &deadline) ? vt_shared_this(ZEND_THIS) : NULL;
    if (!channel || !vt_draft_make_to_add(&draft, value, &channel->container, vt_shared_value_limit())) {
        RETURN_THROWS();
    }
    vt_transfer status = send_draft(channel, &draft, deadline);
    vt_draft_discard(&draft);
    if (status != VT_TRANSFER_THROWN) {
        vt_send_result(return_value, status);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, send)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, false, VT_NEVER);
}

ZEND_METHOD(OxPHP_Shared_Channel, trySend)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, false, VT_NO_WAIT);
}

ZEND_METHOD(OxPHP_Shared_Channel, sendTimeout)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, true, VT_NO_WAIT);
}

ZEND_METHOD(OxPHP_Shared_Channel, sendMany)
{
    HashTable *values;
    zend_long milliseconds;
    uint64_t deadline;
    vt_channel *channel;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "hl", &values, &milliseconds) == FAILURE ||
        !vt_shared_deadline(milliseconds, &deadline) || !(channel = vt_shared_this(ZEND_THIS))) {
        RETURN_THROWS();
    }
    vt_draft *drafts = safe_emalloc(zend_hash_num_elements(values), sizeof(vt_draft), 0);
    uint32_t made = 0, sent = 0;
    zval *value;
    ZEND_HASH_FOREACH_VAL(values, value)
        ZVAL_DEREF(value);
        if (!vt_draft_make_to_add(&drafts[made], value, &channel->container, vt_shared_value_limit())) {
            break;
        }
        made++;
    ZEND_HASH_FOREACH_END();
    while (!EG(exception) && sent < made && send_draft(channel, &drafts[sent], deadline) == VT_TRANSFER_OK) {
        sent++;
    }
    for (uint32_t unsent = sent; unsent < made; unsent++) {
        vt_draft_discard(&drafts[unsent]);
    }
    efree(drafts);
    RETURN_LONG(sent);
}

static zend_always_inline void receive_one(zval *this, uint64_t deadline, zval *return_value)
{
    zval value;
    vt_channel *channel = vt_shared_this(this);
    vt_transfer status = channel ? receive_value(channel, deadline, &value) : VT_TRANSFER_THROWN;
    if (status != VT_TRANSFER_THROWN) {
        vt_receive_result(return_value, status, &value);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, recv)
{
    ZEND_PARSE_PARAMETERS_NONE();
    receive_one(ZEND_THIS, VT_NEVER, return_value);
}

ZEND_METHOD(OxPHP_Shared_Channel, tryRecv)
{
    ZEND_PARSE_PARAMETERS_NONE();
    receive_one(ZEND_THIS, VT_NO_WAIT, return_value);
}

ZEND_METHOD(OxPHP_Shared_Channel, recvTimeout)
{
    zend_long milliseconds;
    uint64_t deadline;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_LONG(milliseconds)
    ZEND_PARSE_PARAMETERS_END();
    if (vt_shared_deadline(milliseconds, &deadline)) {
        receive_one(ZEND_THIS, deadline, return_value);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, recvMany)
{
    zend_long most, milliseconds;
    uint64_t deadline;
    vt_channel *channel;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "ll", &most, &milliseconds) == FAILURE ||
        !vt_shared_deadline(milliseconds, &deadline) || !(channel = vt_shared_this(ZEND_THIS))) {
        RETURN_THROWS();
    }
    if (most <= 0) {
        most = (zend_long)vt_channel_count(channel);
        deadline = VT_NO_WAIT;
    }
    array_init(return_value);
    zval value;
    vt_transfer status = VT_TRANSFER_OK;
    while (most-- > 0 && (status = receive_value(channel, deadline, &value)) == VT_TRANSFER_OK) {
        zend_hash_next_index_insert_new(Z_ARR_P(return_value), &value);
    }
    if (status == VT_TRANSFER_THROWN && vt_arena_contains(channel)) {
        give_back(channel, Z_ARR_P(return_value));
    }
}

/* Returns whether it was open. Its waiters have still to be told. */
static bool shut(vt_channel *channel)
{
    vt_lock_acquire(&channel->senders.queue.lock);
    bool was_closed = atomic_exchange(&channel->closed, true);
    vt_unlock(&channel->senders.queue.lock);
    return !was_closed;
}

ZEND_METHOD(OxPHP_Shared_Channel, close)
{
    ZEND_PARSE_PARAMETERS_NONE();
    vt_channel *channel = vt_shared_this(ZEND_THIS);
    if (channel) {
        RETVAL_BOOL(shut(channel));
        vt_shared_wait_notify(&receiving, object_of(channel));
        vt_shared_wait_notify(&sending, object_of(channel));
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, isClosed)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_channel *channel = vt_shared_this(ZEND_THIS);
    if (channel) {
        RETURN_BOOL(channel->closed);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, count)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_channel *channel = vt_shared_this(ZEND_THIS);
    if (channel) {
        RETURN_LONG((zend_long)vt_channel_count(channel));
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, __construct)
{
    zend_long capacity;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "l", &capacity) == FAILURE || !vt_shared_open()) {
        RETURN_THROWS();
    }
    zend_long largest = vt_shared_state()->limits.channel_bytes / BYTES_PER_SLOT;
    if (capacity < 1) {
        vt_shared_throw(vt_shared_type_ce, "$capacity must be > 0");
        RETURN_THROWS();
    }
    if (capacity > largest) {
        vt_shared_throw(vt_capacity_ce, "$capacity must be at most " ZEND_LONG_FMT " (SHARED_MAX_CHANNEL_BYTES)",
                        largest);
        RETURN_THROWS();
    }
    size_t length = 1;
    while (length < (size_t)capacity) {
        length *= 2;
    }
    vt_channel *channel = vt_shared_construct(ZEND_THIS, VT_KIND_CHANNEL, sizeof(*channel), length * sizeof(vt_cell));
    if (channel) {
        channel->capacity = (uint64_t)capacity;
        channel->mask = length - 1;
        vt_graph_register(&channel->container);
    }
}

static void destroy(vt_object *object)
{
    vt_channel *channel = (vt_channel *)object;
    vt_container_destroy(&channel->container);
    vt_cell cell;
    while (receive_cell(channel, VT_NO_WAIT, &cell) == VT_TRANSFER_OK) {
        vt_cell_release(cell);
        vt_shared_count(VT_EVENT_ITEM_DROPPED, 1);
    }
}

static void abandon(vt_object *object, uint32_t participant)
{
    vt_shared_wait_abandon(&sending, object, participant);
    vt_shared_wait_abandon(&receiving, object, participant);
}

static void close_at_shutdown(vt_container *container, ZEND_ATTRIBUTE_UNUSED void *context)
{
    if (container->shared.object.kind == VT_KIND_CHANNEL && shut((vt_channel *)container)) {
        abandon(&container->shared.object, 0); /* Nobody has gone: this only makes the grants. */
    }
}

void vt_channels_close(void)
{
    vt_graph_visit(close_at_shutdown, NULL);
}

void vt_channel_startup(void)
{
    zend_class_entry *class = register_class_OxPHP_Shared_Channel(vt_shareable_ce, zend_ce_countable);
    vt_shared_class(class, VT_KIND_CHANNEL, (vt_kind_hooks){destroy, abandon});
    vt_results_startup();
}
