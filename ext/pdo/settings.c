#include "ext/pdo/settings.h"

#if VT_HAS_PDO

/* The method, with the attribute's number or with the name, parameter count and flags of a function of SQLite's. The
 * second argument is the value or the callback. Calls with different keys may still replace each other, as those that
 * differ only in their flags do, so their order counts. */
static zend_string *key_of(zend_execute_data *frame)
{
    smart_str key = {0};
    smart_str_append(&key, frame->func->common.function_name);
    for (uint32_t i = 0; i < ZEND_CALL_NUM_ARGS(frame); i += i ? 1 : 2) {
        zval *argument = vt_frame_argument(frame, i);
        if (Z_TYPE_P(argument) == IS_LONG) {
            smart_str_append_printf(&key, " " ZEND_LONG_FMT, Z_LVAL_P(argument));
        } else if (Z_TYPE_P(argument) == IS_STRING && i == 0) {
            smart_str_appendc(&key, ' ');
            smart_str_append(&key, Z_STR_P(argument));
        }
    }
    return smart_str_extract(&key);
}

void vt_pdo_settings_record(zend_array **settings, zend_execute_data *frame)
{
    zval call, all, replaced = {0};
    array_init(&call);
    add_next_index_str(&call, zend_string_copy(frame->func->common.function_name));
    for (uint32_t i = 0; i < ZEND_CALL_NUM_ARGS(frame); i++) {
        zval *argument = vt_frame_argument(frame, i);
        Z_TRY_ADDREF_P(argument);
        add_next_index_zval(&call, argument);
    }
    ZVAL_ARR(&all, *settings);
    SEPARATE_ARRAY(&all);
    *settings = Z_ARR(all);
    zend_string *key = key_of(frame);
    const zval *earlier = zend_hash_find(*settings, key);
    if (earlier) {
        ZVAL_COPY(&replaced, earlier); /* Freeing it may run PHP code, so that comes last. */
        zend_hash_del(*settings, key);
    }
    zend_hash_add_new(*settings, key, &call);
    zend_string_release(key);
    vt_clear_value(&replaced);
}

bool vt_pdo_settings_fit(const vt_pdo_connection *connection, const zend_array *settings)
{
    zend_string *key;
    ZEND_HASH_FOREACH_STR_KEY(connection->settings, key)
        if (!zend_hash_exists(settings, key)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static void replay(vt_pdo_connection *connection, const zend_array *call)
{
    zval *parts = call->arPacked;
    connection->handle->error_mode = PDO_ERRMODE_EXCEPTION;
    vt_pdo_connection_forward(connection, Z_STR(parts[0]), parts + 1, zend_hash_num_elements(call) - 1, NULL, NULL);
    vt_pdo_connection_reconfigure(connection);
}

bool vt_pdo_settings_apply(vt_pdo_connection *connection, zend_array *settings)
{
    GC_ADDREF(settings);
    zend_string *key;
    zval *call;
    const zval *last_applied = NULL;
    bool is_in_step = true; /* The connection has had all calls so far, in this order. */
    ZEND_HASH_FOREACH_STR_KEY_VAL(settings, key, call)
        zval *applied = is_in_step ? zend_hash_find(connection->settings, key) : NULL;
        is_in_step = applied && (!last_applied || applied > last_applied) && zend_is_identical(applied, call);
        last_applied = applied;
        if (!is_in_step && !EG(exception)) {
            replay(connection, Z_ARR_P(call));
        }
    ZEND_HASH_FOREACH_END();
    zval previous;
    ZVAL_ARR(&previous, connection->settings);
    connection->settings = settings;
    vt_clear_value(&previous);
    return !EG(exception);
}

#endif
