/* The pg_*() functions. Links, results and large objects all begin with their PGconn, which is the key. */
#include "ext/yield/clients.h"
#include "ext/yield/disposal.h"
#include "ext/yield/transactions.h"

/* From libpq's and the extension's headers, which need not be installed. */
enum {
    PQTRANS_IDLE = 0,
    PQTRANS_UNKNOWN = 4,
    CONNECT_FORCE_NEW = 1 << 1,
};

enum {
    IS_PERSISTENT = VT_CALL_OWN_FLAG,
};

static zend_class_entry *link_class, *result_class, *lob_class;
static int (*transaction_status)(const void *connection);
static void *(*execute)(void *connection, const char *sql);
static void (*clear_result)(void *result);

static vt_turn_key key_of_object(zend_object *object)
{
    return (vt_turn_key)vt_first_field(object);
}

static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    const zend_class_entry *class = Z_TYPE(call->subject) == IS_OBJECT ? Z_OBJCE(call->subject) : NULL;
    bool is_ours = class && (class == link_class || class == result_class || class == lob_class);
    return is_ours && !index ? key_of_object(Z_OBJ(call->subject)) : 0;
}

/* A query that was sent and not collected counts too. Only a link knows whether its connection is still there. */
static bool in_transaction(const vt_blocking_call *call, ZEND_ATTRIBUTE_UNUSED vt_turn_key turn, bool was)
{
    const zend_object *link = vt_subject_of(call, link_class);
    if (!link) {
        return was;
    }
    int status = vt_first_field(link) ? transaction_status(vt_first_field(link)) : PQTRANS_IDLE;
    return status != PQTRANS_IDLE && status != PQTRANS_UNKNOWN;
}

static bool roll_back(const vt_blocking_call *call)
{
    const zend_object *link = vt_subject_of(call, link_class);
    if (link && vt_first_field(link)) {
        clear_result(execute(vt_first_field(link), "ROLLBACK"));
    }
    return !in_transaction(call, 0, true);
}

static bool only_reads(const vt_blocking_call *call)
{
    const zval *sql = vt_frame_argument(call->frame, 1);
    return zend_string_equals_literal(call->frame->func->common.function_name, "pg_query_params") &&
           Z_TYPE_P(sql) == IS_STRING && vt_sql_selects(Z_STR_P(sql));
}

static const vt_call_kind kind = {
    .key = key, .in_transaction = in_transaction, .roll_back = roll_back, .only_reads = only_reads};

/* Equal strings share a link, so the second call waits to be given the first one's. */
static vt_turn_key connect_key(vt_blocking_call *call, unsigned index)
{
    const zval *flags = vt_frame_argument(call->frame, 1);
    zend_long type = Z_TYPE_P(flags) == IS_LONG ? Z_LVAL_P(flags) : 0;
    if (!(call->flags & IS_PERSISTENT) && (index || (type & CONNECT_FORCE_NEW))) {
        return 0;
    }
    return vt_persistent_key(
        zend_strpprintf(0, "pgsql%s_" ZEND_LONG_FMT, Z_STRVAL(call->subject), type & ~(zend_long)CONNECT_FORCE_NEW),
        index);
}

static void connect_link(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    static const vt_call_kind plain = {.key = connect_key}, persistent = {.key = connect_key, .borrows = true};
    const vt_call_kind *connect_kind = guard->flags & IS_PERSISTENT ? &persistent : &plain;
    if (Z_TYPE_P(vt_frame_argument(execute_data, 0)) == IS_STRING &&
        (ZEND_NUM_ARGS() < 2 || Z_TYPE_P(vt_frame_argument(execute_data, 1)) == IS_LONG)) {
        vt_guard_run(&(vt_guard){.kind = connect_kind, guard->flags, .original = guard->original}, execute_data,
                     return_value);
    } else {
        vt_guard_run_alone(guard, "pass a string and an int", execute_data, return_value);
    }
}

static void use_link(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    if (Z_TYPE_P(vt_frame_argument(execute_data, 0)) == IS_OBJECT) {
        vt_guard_run(guard, execute_data, return_value);
    } else {
        vt_guard_run_alone(guard, "pass the connection as its first argument", execute_data, return_value);
    }
}

void vt_pgsql_guard(void)
{
    const zend_module_entry *module = vt_module_find("pgsql");
    link_class = vt_builtin_class("pgsql\\connection");
    result_class = vt_builtin_class("pgsql\\result");
    lob_class = vt_builtin_class("pgsql\\lob");
    if (module) {
        transaction_status = vt_module_symbol(module, "PQtransactionStatus");
        execute = vt_module_symbol(module, "PQexec");
        clear_result = vt_module_symbol(module, "PQclear");
    }
    if (!transaction_status || !execute || !clear_result) {
        link_class = NULL;
        return;
    }
    vt_guard_functions("pg_connect", (vt_guard){.kind = &kind, VT_CALL_REQUEST, connect_link});
    vt_guard_functions("pg_pconnect", (vt_guard){.kind = &kind, VT_CALL_REQUEST | IS_PERSISTENT, connect_link});
    vt_guard_functions("pg_exec pg_query pg_send_query",
                       (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_SQL, use_link});
    vt_guard_functions(
        "pg_close pg_connection_status pg_errormessage pg_get_result pg_last_error pg_transaction_status",
        (vt_guard){.kind = &kind, VT_CALL_CLEANUP, use_link});
    /* These ask the server about a result, which another coroutine could free meanwhile. */
    vt_guard_functions("pg_field_table pg_field_type pg_fieldtype", (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS});
    vt_guard_functions("pg_escape_bytea pg_escape_identifier pg_escape_literal pg_escape_string",
                       (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS});
    vt_guard_functions("pg_client_encoding pg_clientencoding pg_close_stmt pg_change_password pg_connect_poll "
                       "pg_connection_busy pg_connection_reset pg_consume_input pg_convert pg_copy_from pg_copy_to "
                       "pg_delete pg_end_copy pg_execute pg_flush pg_get_notify pg_insert pg_jit pg_last_notice "
                       "pg_meta_data pg_ping pg_prepare pg_put_copy_data pg_put_copy_end pg_put_line pg_query_params "
                       "pg_select pg_send_execute pg_send_prepare pg_send_query_params pg_set_client_encoding "
                       "pg_setclientencoding pg_update pg_cancel_query pg_set_chunked_rows_size",
                       (vt_guard){.kind = &kind, VT_CALL_REQUEST, use_link});
    vt_guard_module("pgsql", "pg_lo", (vt_guard){.kind = &kind, VT_CALL_REQUEST, use_link});
}

void vt_pgsql_prepare(void)
{
    vt_disposal_watch(link_class, (vt_disposal_kind){.key = key_of_object, .is_link = true});
}
