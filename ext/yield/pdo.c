#include "ext/yield/pdo.h"

#include "ext/yield/clients.h"

#if __has_include(<ext/pdo/php_pdo_driver.h>)

#include "ext/yield/address_table.h"
#include "ext/yield/disposal.h"
#include "ext/yield/iteration.h"
#include "ext/yield/transactions.h"
#include "ext/yield/turns.h"

#include <ext/pdo/php_pdo_driver.h>

enum {
    CONNECTS = VT_CALL_OWN_FLAG,
};

static zend_class_entry *pdo_class, *statement_class;
static zend_object_get_method_t next_get_method;
static zend_object_free_obj_t next_free;
static int (*get_autocommit)(void *connection); /* SQLite's, or NULL. */

ZEND_TLS HashTable *exclusive; /* The handles, by their addresses. */

static bool is_pdo(const zend_object *object)
{
    return object->handlers->offset == XtOffsetOf(pdo_dbh_object_t, std);
}

static pdo_dbh_t *handle_of(zend_object *object)
{
    return is_pdo(object) ? php_pdo_dbh_fetch_inner(object) : php_pdo_stmt_fetch_object(object)->dbh;
}

/* A persistent handle is replaced when it has died, and is found by its name. So that is its key. */
static vt_turn_key key_of_handle(const pdo_dbh_t *handle)
{
    return handle && handle->is_persistent ? vt_name_key(handle->persistent_id, handle->persistent_id_len)
                                           : (vt_turn_key)handle;
}

vt_turn_key vt_pdo_key(zend_object *object)
{
    return key_of_handle(handle_of(object));
}

static const char *text_or_empty(const zval *value)
{
    return Z_TYPE_P(value) == IS_STRING ? Z_STRVAL_P(value) : "";
}

static const zval *persistence_option(zend_execute_data *frame)
{
    zval *option = vt_pdo_constructor_option(frame, PDO_ATTR_PERSISTENT);
    return option && (Z_TYPE_P(option) == IS_OBJECT || zend_is_true(option)) ? option : NULL;
}

/* The name under which the constructor will look for its persistent handle. */
static vt_turn_key key_of_arguments(zend_execute_data *frame)
{
    const zval *option = persistence_option(frame);
    if (!option) {
        return 0;
    }
    bool has_suffix =
        Z_TYPE_P(option) == IS_STRING && !is_numeric_string(Z_STRVAL_P(option), Z_STRLEN_P(option), NULL, NULL, 0);
    zend_string *name =
        zend_strpprintf(0, "PDO:DBH:DSN=%s:%s:%s%s%s", text_or_empty(vt_frame_argument(frame, 0)),
                        text_or_empty(vt_frame_argument(frame, 1)), text_or_empty(vt_frame_argument(frame, 2)),
                        has_suffix ? ":" : "", has_suffix ? Z_STRVAL_P(option) : "");
    return vt_persistent_key(name, 0);
}

static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    if (index) {
        return call->flags & CONNECTS ? key_of_arguments(call->frame) : 0;
    }
    if (Z_TYPE(call->subject) != IS_OBJECT || (call->flags & CONNECTS && !vt_subject_of(call, pdo_class))) {
        return 0; /* A static method. */
    }
    const pdo_dbh_t *handle = handle_of(Z_OBJ(call->subject));
    if (vt_address_find(exclusive, (uintptr_t)handle)) {
        call->flags |= VT_CALL_EXCLUSIVE;
    }
    return key_of_handle(handle);
}

static void start(vt_blocking_call *call)
{
    if (call->flags & VT_CALL_SQL) {
        vt_disposal_free_statements(vt_pdo_key(Z_OBJ(call->subject)));
    }
}

static bool has_driver(const pdo_dbh_t *handle, const char *name)
{
    return handle && handle->driver && strcmp(handle->driver->driver_name, name) == 0;
}

static bool in_transaction(const vt_blocking_call *call, ZEND_ATTRIBUTE_UNUSED vt_turn_key turn, bool was)
{
    if (call->flags & CONNECTS) {
        return was;
    }
    pdo_dbh_t *handle = handle_of(Z_OBJ(call->subject));
    if (!handle || !handle->driver || !handle->driver_data) {
        return false;
    }
    if (handle->methods->in_transaction) {
        return handle->methods->in_transaction(handle);
    }
    /* Before PHP 8.4, SQLite's driver knows nothing of a transaction that was begun in SQL. */
    bool is_pooled = !handle->methods->rollback; /* Then it only has the driver's name. */
    return get_autocommit && has_driver(handle, "sqlite") && !is_pooled
               ? !get_autocommit(VT_PDO_CLIENT_CONNECTION(handle))
               : handle->in_txn;
}

static bool roll_back(const vt_blocking_call *call)
{
    pdo_dbh_t *handle = call->flags & CONNECTS ? NULL : handle_of(Z_OBJ(call->subject));
    if (!handle || !handle->driver_data || !handle->methods->rollback || !handle->methods->rollback(handle)) {
        return false;
    }
    handle->in_txn = false;
    return true;
}

static bool only_reads(const vt_blocking_call *call)
{
    zend_object *statement = vt_subject_of(call, statement_class);
    const zend_string *sql = statement ? php_pdo_stmt_fetch_object(statement)->query_string : NULL;
    return (call->flags & CONNECTS) || (sql && vt_sql_selects(sql));
}

/* PostgreSQL's driver points into the bound values before it waits for the statement to be prepared. */
static void keep_parameters(vt_blocking_call *call, bool is_parked)
{
    HashTable *parameters = is_parked && (call->flags & VT_CALL_FRAGILE)
                                ? php_pdo_stmt_fetch_object(Z_OBJ(call->subject))->bound_params
                                : NULL;
    if (parameters) {
        struct pdo_bound_param_data *parameter;
        ZEND_HASH_FOREACH_PTR(parameters, parameter)
            if (Z_ISREF(parameter->parameter)) {
                vt_blocking_call_keep(call, Z_REFVAL(parameter->parameter));
            }
        ZEND_HASH_FOREACH_END();
    }
}

static bool is_sqlite(zend_execute_data *frame)
{
    return Z_TYPE(frame->This) == IS_OBJECT && has_driver(handle_of(Z_OBJ(frame->This)), "sqlite");
}

static const vt_call_kind kind = {.key = key,
                                  .start = start,
                                  .in_transaction = in_transaction,
                                  .roll_back = roll_back,
                                  .only_reads = only_reads,
                                  .set_parked = keep_parameters,
                                  .is_local = is_sqlite,
                                  .may_be_overtaken = true};

static bool is_text_or_null(const zval *value)
{
    return Z_TYPE_P(value) == IS_STRING || Z_TYPE_P(value) == IS_NULL;
}

static void construct(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    const char *source = text_or_empty(vt_frame_argument(execute_data, 0));
    bool is_spelled_out = strchr(source, ':') && strncmp(source, "uri:", 4) != 0 &&
                          is_text_or_null(vt_frame_argument(execute_data, 1)) &&
                          is_text_or_null(vt_frame_argument(execute_data, 2));
    if (persistence_option(execute_data) && !is_spelled_out) {
        vt_guard_run_alone(guard, "pass a persistent connection's DSN, user and password as plain strings",
                           execute_data, return_value);
    } else {
        vt_guard_run(guard, execute_data, return_value);
    }
}

static void ask_about_last_statement(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    if (vt_turn_was_overtaken(vt_pdo_key(Z_OBJ(EX(This))))) {
        zend_throw_error(NULL, "PDO::%s() cannot answer: another coroutine's transaction has used the connection since",
                         get_active_function_name());
        RETURN_THROWS();
    }
    vt_guard_run(guard, execute_data, return_value);
}

bool vt_pdo_guard(void)
{
    pdo_class = vt_builtin_class("pdo");
    statement_class = vt_builtin_class("pdostatement");
    const zend_module_entry *sqlite = vt_module_find("pdo_sqlite");
    get_autocommit = sqlite ? vt_module_symbol(sqlite, "sqlite3_get_autocommit") : NULL;
    vt_guard_methods(pdo_class, "__construct connect",
                     (vt_guard){.kind = &kind, VT_CALL_REQUEST | CONNECTS, construct});
    vt_guard_methods(pdo_class, "getavailabledrivers", (vt_guard){.handler = vt_guard_skip});
    vt_guard_methods(pdo_class, "begintransaction", (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_BEGINS});
    vt_guard_methods(pdo_class, "exec prepare query", (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_SQL});
    vt_guard_methods(pdo_class, "lastinsertid", (vt_guard){.kind = &kind, VT_CALL_REQUEST, ask_about_last_statement});
    vt_guard_methods(pdo_class, "errorcode errorinfo",
                     (vt_guard){.kind = &kind, VT_CALL_CLEANUP, ask_about_last_statement});
    vt_guard_methods(pdo_class, "commit getattribute intransaction rollback",
                     (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_CLEANUP});
    vt_guard_methods(pdo_class, NULL, (vt_guard){.kind = &kind, VT_CALL_REQUEST});
    vt_guard_methods(statement_class, "closecursor errorcode errorinfo",
                     (vt_guard){.kind = &kind, VT_CALL_CLEANUP | VT_CALL_FRAGILE});
    vt_guard_methods(statement_class, NULL, (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_FRAGILE});
    vt_guard_iteration(statement_class, &kind, VT_CALL_FRAGILE);
    return true;
}

/* A driver's own methods, such as pgsqlCopyToArray(), are made on demand for each handle. */
static zend_function *get_method(zend_object **object, zend_string *name, const zval *cached_key)
{
    zend_function *method = next_get_method(object, name, cached_key);
    if (method && (method->common.fn_flags & ZEND_ACC_NEVER_CACHE)) {
        vt_guard_function(method, (vt_guard){.kind = &kind, VT_CALL_REQUEST});
    }
    return method;
}

static void free_pdo(zend_object *object)
{
    if (exclusive) {
        vt_address_remove(exclusive, (uintptr_t)php_pdo_dbh_fetch_inner(object));
    }
    next_free(object);
}

/* NULL for the statement of a failed query(), which belongs to its handle and must go when that says so. */
static const zend_object *owner_of(const pdo_stmt_t *statement)
{
#if PHP_VERSION_ID >= 80500
    return statement->database_object_handle;
#else
    return Z_ISUNDEF(statement->database_object_handle) ? NULL : Z_OBJ(statement->database_object_handle);
#endif
}

static vt_turn_key key_of_statement(zend_object *object)
{
    const pdo_stmt_t *statement = php_pdo_stmt_fetch_object(object);
    return owner_of(statement) ? key_of_handle(statement->dbh) : 0;
}

/* PostgreSQL is asked to deallocate a statement that it has prepared. The collector may have freed the PDO first. */
static vt_turn_key key_if_prepared(zend_object *object)
{
    const pdo_stmt_t *statement = php_pdo_stmt_fetch_object(object);
    const zend_object *owner = statement->supports_placeholders != PDO_PLACEHOLDER_NONE ? owner_of(statement) : NULL;
    bool is_slow = owner && !(OBJ_FLAGS(owner) & IS_OBJ_FREE_CALLED) && has_driver(statement->dbh, "pgsql");
    return is_slow ? key_of_handle(statement->dbh) : 0;
}

void vt_pdo_prepare(void)
{
    if (!pdo_class) {
        return;
    }
    zend_object_handlers *handlers = vt_builtin_handlers(pdo_class);
    next_get_method = handlers->get_method;
    next_free = handlers->free_obj;
    __atomic_store_n(&handlers->get_method, get_method, __ATOMIC_RELEASE);
    __atomic_store_n(&handlers->free_obj, free_pdo, __ATOMIC_RELEASE);
    vt_disposal_watch(pdo_class, (vt_disposal_kind){.key = vt_pdo_key, .is_link = true});
    vt_disposal_watch(statement_class, (vt_disposal_kind){.key = key_of_statement, .key_if_slow = key_if_prepared});
}

void vt_pdo_set_exclusive(zend_object *object)
{
    pdo_dbh_t *handle = php_pdo_dbh_fetch_inner(object);
    ZEND_ASSERT(is_pdo(object) && !handle->is_persistent && "a persistent handle has many objects");
    vt_guards_activate();
    vt_guards_prepare();
    if (!vt_address_find(exclusive, (uintptr_t)handle)) {
        vt_address_add(&exclusive, (uintptr_t)handle, handle);
    }
}

void vt_pdo_after_request(void)
{
    vt_address_table_free(&exclusive);
}

#else

bool vt_pdo_guard(void)
{
    return false;
}

void vt_pdo_prepare(void)
{
}

void vt_pdo_after_request(void)
{
}

vt_turn_key vt_pdo_key(ZEND_ATTRIBUTE_UNUSED zend_object *object)
{
    return 0;
}

#endif
