/* The methods of Shared\Channel. */
#include "ext/engine/exception.h"
#include "ext/engine/interrupt_points.h"
#include "ext/shared/arguments.h"
#include "ext/shared/channel.h"
#include "ext/shared/errors.h"

#include "ext/shared/channel_arginfo.h"

/* The most that a unit of capacity can take, since the buffer's length is rounded up to a power of two. */
#define BYTES_PER_SLOT (2 * (zend_long)sizeof(vt_cell))

/* The start of a method that moves items. A cancelled task is interrupted here, where that loses nothing. */
static zend_always_inline vt_channel *begin_transfer(zend_execute_data *execute_data, vt_first_argument first,
                                                     vt_wait_style style, vt_wait_options *options)
{
    return vt_interrupt_before_effect() ? vt_shared_enter(execute_data, first, style, options) : NULL;
}

static zend_always_inline void send_one(INTERNAL_FUNCTION_PARAMETERS, vt_wait_style style)
{
    zval *value;
    vt_wait_options options;
    vt_draft draft;
    vt_channel *channel = begin_transfer(execute_data, (vt_first_argument){.value = &value}, style, &options);
    if (!channel || !vt_draft_make_to_add(&draft, value, &channel->container, vt_shared_value_limit())) {
        RETURN_THROWS();
    }
    vt_transfer status = vt_channel_send(channel, &draft, &options);
    vt_draft_discard(&draft);
    if (status != VT_TRANSFER_THROWN) {
        vt_send_result(return_value, status);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, send)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS);
}

ZEND_METHOD(OxPHP_Shared_Channel, trySend)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_NEVER_WAITS);
}

ZEND_METHOD(OxPHP_Shared_Channel, sendTimeout)
{
    send_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS_WITH_LIMIT);
}

ZEND_METHOD(OxPHP_Shared_Channel, sendMany)
{
    HashTable *values;
    vt_wait_options options;
    vt_channel *channel =
        begin_transfer(execute_data, (vt_first_argument){.array = &values}, VT_WAITS_WITH_LIMIT, &options);
    if (!channel) {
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
    while (!EG(exception) && sent < made && vt_channel_send(channel, &drafts[sent], &options) == VT_TRANSFER_OK) {
        sent++;
    }
    for (uint32_t unsent = sent; unsent < made; unsent++) {
        vt_draft_discard(&drafts[unsent]);
    }
    efree(drafts);
    /* As at the deadline, the caller learns how many went. Its Cancellation makes the next call throw. */
    if (sent && options.cancellation && EG(exception) &&
        instanceof_function(EG(exception)->ce, vt_cancelled_exception_class)) {
        vt_catch_and_ignore();
    }
    RETURN_LONG(sent);
}

/* Sets RESULT to a RecvResult. False with an exception. */
static zend_always_inline bool make_result(vt_channel *channel, vt_transfer status, vt_draft *item, zval *result)
{
    zval value;
    if (status == VT_TRANSFER_THROWN || (status == VT_TRANSFER_OK && !vt_channel_deliver(channel, item, 1, &value))) {
        return false;
    }
    vt_receive_result(result, status, &value);
    return true;
}

static zend_always_inline void receive_one(INTERNAL_FUNCTION_PARAMETERS, vt_wait_style style)
{
    vt_wait_options options;
    vt_draft item;
    vt_channel *channel = begin_transfer(execute_data, (vt_first_argument){0}, style, &options);
    if (channel) {
        make_result(channel, vt_channel_receive(channel, &options, &item), &item, return_value);
    }
}

ZEND_METHOD(OxPHP_Shared_Channel, recv)
{
    receive_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS);
}

ZEND_METHOD(OxPHP_Shared_Channel, tryRecv)
{
    receive_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_NEVER_WAITS);
}

ZEND_METHOD(OxPHP_Shared_Channel, recvTimeout)
{
    receive_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS_WITH_LIMIT);
}

/* Sets RESULT to a list. */
static void deliver_list(vt_channel *channel, vt_draft *items, uint32_t count, zval *result)
{
    zval *values = safe_emalloc(count, sizeof(zval), 0);
    if (vt_channel_deliver(channel, items, count, values)) {
        array_init_size(result, count);
        for (uint32_t i = 0; i < count; i++) {
            zend_hash_next_index_insert_new(Z_ARR_P(result), &values[i]);
        }
    }
    efree(values);
}

ZEND_METHOD(OxPHP_Shared_Channel, recvMany)
{
    zend_long most;
    vt_wait_options options;
    vt_channel *channel =
        begin_transfer(execute_data, (vt_first_argument){.number = &most}, VT_WAITS_WITH_LIMIT, &options);
    if (!channel) {
        RETURN_THROWS();
    }
    if (most <= 0) {
        most = (zend_long)vt_channel_count(channel);
        options.deadline = VT_NO_WAIT;
    }
    vt_draft *items = NULL;
    uint32_t count = 0;
    for (; count < MIN(most, HT_MAX_SIZE); count++) {
        if ((count & (count - 1)) == 0) {
            items = safe_erealloc(items, MAX(count * 2UL, 1), sizeof(vt_draft), 0);
        }
        if (vt_channel_receive(channel, &options, &items[count]) != VT_TRANSFER_OK) {
            break;
        }
    }
    if (EG(exception)) {
        vt_channel_give_back(channel, items, count);
    } else {
        deliver_list(channel, items, count, return_value);
    }
    if (items) {
        efree(items);
    }
}

/* Fills CHANNELS, and adds each handle to HANDLES under its key, where no reference can change it. */
static bool collect_channels(HashTable *given, HashTable *handles, vt_channel **channels)
{
    zend_string *key;
    zend_ulong index;
    zval *handle;
    ZEND_HASH_FOREACH_KEY_VAL(given, index, key, handle)
        ZVAL_DEREF(handle);
        if (Z_TYPE_P(handle) != IS_OBJECT || Z_OBJCE_P(handle) != vt_handle_classes[VT_KIND_CHANNEL]) {
            zend_argument_type_error(1, "must hold only Channels, %s given", zend_zval_type_name(handle));
            return false;
        }
        if (!(*channels++ = vt_shared_this(handle))) {
            return false;
        }
        zval_add_ref(key ? zend_hash_add_new(handles, key, handle) : zend_hash_index_add_new(handles, index, handle));
    ZEND_HASH_FOREACH_END();
    return true;
}

static void select_one(INTERNAL_FUNCTION_PARAMETERS, vt_wait_style style)
{
    HashTable *given;
    vt_wait_options options;
    if (!vt_interrupt_before_effect() ||
        !vt_shared_parse(execute_data, (vt_first_argument){.array = &given}, style, &options)) {
        RETURN_THROWS();
    }
    uint32_t count = zend_hash_num_elements(given), chosen;
    if (!count) {
        zend_argument_value_error(1, "must not be empty");
        RETURN_THROWS();
    }
    zval handles, key, result;
    array_init_size(&handles, count);
    zend_hash_real_init_mixed(Z_ARR(handles));
    vt_channel **channels = safe_emalloc(count, sizeof(vt_channel *), 0);
    if (collect_channels(given, Z_ARR(handles), channels)) {
        vt_draft item;
        vt_transfer status = vt_channel_select(channels, count, &options, &chosen, &item);
        if (make_result(status == VT_TRANSFER_OK ? channels[chosen] : NULL, status, &item, &result)) {
            /* Past the end, the key is null. */
            HashPosition position = status == VT_TRANSFER_TIMEOUT ? count : chosen;
            zend_hash_get_current_key_zval_ex(Z_ARR(handles), &key, &position);
            RETVAL_ARR(zend_new_pair(&key, &result));
        }
    }
    efree(channels);
    vt_clear_value(&handles);
}

ZEND_METHOD(OxPHP_Shared_Channel, select)
{
    select_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS);
}

ZEND_METHOD(OxPHP_Shared_Channel, selectTimeout)
{
    select_one(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WAITS_WITH_LIMIT);
}

ZEND_METHOD(OxPHP_Shared_Channel, close)
{
    ZEND_PARSE_PARAMETERS_NONE();
    vt_channel *channel = vt_shared_this(ZEND_THIS);
    if (channel) {
        RETURN_BOOL(vt_channel_close(channel));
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

void vt_channel_startup(void)
{
    zend_class_entry *class = register_class_OxPHP_Shared_Channel(vt_shareable_ce, zend_ce_countable);
    vt_shared_class(class, VT_KIND_CHANNEL, (vt_kind_hooks){vt_channel_destroy, vt_channel_abandon});
    vt_results_startup();
}
