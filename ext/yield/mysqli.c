#include "ext/yield/clients.h"

#if __has_include(<ext/mysqlnd/mysqlnd.h>)

#include "ext/engine/call_stack.h"
#include "ext/yield/disposal.h"
#include "ext/yield/iteration.h"

#include <ext/mysqlnd/mysqlnd.h>

static zend_class_entry *link_class, *statement_class, *result_class;

/* Few systems install mysqli's own header. Each of its structs begins with a pointer to the next, down to mysqlnd's. */
static void *follow(void *pointer)
{
    return pointer ? *(void **)pointer : NULL;
}

/* NULL if OBJECT is closed, is not connected yet, or needs its connection no more. */
static MYSQLND_CONN_DATA *connection_of(const zend_object *object)
{
    void *own = follow(vt_first_field(object));
    if (instanceof_function(object->ce, result_class)) {
        const MYSQLND_RES *result = own;
        return result && !result->stored_data ? result->conn : NULL;
    }
    if (instanceof_function(object->ce, statement_class)) {
        const MYSQLND_STMT *statement = follow(own);
        return statement && statement->data ? statement->data->conn : NULL;
    }
    const MYSQLND *link = follow(own);
    return link ? link->data : NULL;
}

static zend_object *object_of(const vt_blocking_call *call)
{
    zend_object *object = vt_subject_of(call, link_class);
    object = object ? object : vt_subject_of(call, statement_class);
    return object ? object : vt_subject_of(call, result_class);
}

static MYSQLND_CONN_DATA *connection_of_call(const vt_blocking_call *call)
{
    const zend_object *object = object_of(call);
    if (object && !vt_first_field(object) && !vt_is_in_php_code()) {
        const zval *link = vt_frame_argument(call->frame, 0); /* A statement's or a result's constructor. */
        object = Z_TYPE_P(link) == IS_OBJECT && instanceof_function(Z_OBJCE_P(link), link_class) ? Z_OBJ_P(link) : NULL;
    }
    return object ? connection_of(object) : NULL;
}

/* The object comes first: while a call connects or closes it, the way to its connection is not safe to follow. */
static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    return index ? (vt_turn_key)connection_of_call(call) : (vt_turn_key)object_of(call);
}

static void start(vt_blocking_call *call)
{
    if (call->flags & VT_CALL_SQL) {
        vt_disposal_free_statements((vt_turn_key)connection_of_call(call));
    }
}

/* Results that are still to be read count too. An object's own turn is never kept: the object may be freed, and
 * its address used again. */
static bool in_transaction(const vt_blocking_call *call, vt_turn_key turn, ZEND_ATTRIBUTE_UNUSED bool was)
{
    MYSQLND_CONN_DATA *connection = connection_of_call(call);
    enum mysqlnd_connection_state state = (vt_turn_key)connection == turn ? connection->state.state : CONN_ALLOCED;
    return state == CONN_READY ? connection->upsert_status->server_status & SERVER_STATUS_IN_TRANS
                               : state != CONN_ALLOCED && state != CONN_QUIT_SENT;
}

static bool roll_back(const vt_blocking_call *call)
{
    MYSQLND_CONN_DATA *connection = connection_of_call(call);
    return connection && connection->m->query(connection, ZEND_STRL("ROLLBACK")) == PASS;
}

static bool only_reads(const vt_blocking_call *call)
{
    return vt_subject_of(call, result_class);
}

static const vt_call_kind kind = {
    .key = key, .start = start, .in_transaction = in_transaction, .roll_back = roll_back, .only_reads = only_reads};

bool vt_mysqli_guard(void)
{
    link_class = vt_builtin_class("mysqli");
    statement_class = vt_builtin_class("mysqli_stmt");
    result_class = vt_builtin_class("mysqli_result");
    if (!link_class || !statement_class || !result_class) {
        return true;
    }
    vt_guard request = {.kind = &kind, VT_CALL_REQUEST}, cleanup = {.kind = &kind, VT_CALL_REQUEST | VT_CALL_CLEANUP};
    vt_guard begin = {.kind = &kind, VT_CALL_REQUEST | VT_CALL_BEGINS};
    vt_guard sql = {.kind = &kind, VT_CALL_REQUEST | VT_CALL_SQL};
    vt_guard skip = {.handler = vt_guard_skip}; /* poll() has any number of links, which others could close. */

    vt_guard_methods(link_class, "poll", skip);
    vt_guard_methods(link_class, "begin_transaction", begin);
    vt_guard_methods(link_class, "execute_query multi_query prepare query real_query", sql);
    vt_guard_methods(link_class, "close commit rollback", cleanup);
    vt_guard_methods(link_class, NULL, request);
    vt_guard_methods(statement_class, "close free_result", cleanup);
    vt_guard_methods(statement_class, NULL, request);
    vt_guard_methods(result_class, "close free free_result", cleanup);
    vt_guard_methods(result_class, NULL, request);
    vt_guard_iteration(result_class, &kind, 0);

    vt_guard_functions("mysqli_connect_errno mysqli_connect_error mysqli_poll mysqli_report", skip);
    vt_guard_functions("mysqli_begin_transaction", begin);
    vt_guard_functions("mysqli_execute_query mysqli_multi_query mysqli_prepare mysqli_query mysqli_real_query", sql);
    vt_guard_functions(
        "mysqli_close mysqli_commit mysqli_errno mysqli_error mysqli_free_result mysqli_rollback mysqli_sqlstate "
        "mysqli_stmt_close mysqli_stmt_free_result",
        cleanup);
    vt_guard_module("mysqli", "mysqli_", request);
    return true;
}

static vt_turn_key key_of_object(zend_object *object)
{
    return (vt_turn_key)connection_of(object);
}

void vt_mysqli_prepare(void)
{
    if (link_class && statement_class && result_class) {
        vt_disposal_watch(link_class, (vt_disposal_kind){.key = key_of_object, .is_link = true});
        vt_disposal_watch(statement_class, (vt_disposal_kind){.key = key_of_object});
        vt_disposal_watch(result_class, (vt_disposal_kind){.key = key_of_object});
    }
}

#else

bool vt_mysqli_guard(void)
{
    return false;
}

void vt_mysqli_prepare(void)
{
}

#endif
