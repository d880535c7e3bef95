#include "ext/pdo/connection.h"

#if VT_HAS_PDO

#include "ext/engine/call.h"
#include "ext/yield/extensions.h"
#include "ext/yield/pdo.h"
#include "loop/clock.h"
#include "loop/fork.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

zend_class_entry *vt_pdo_class, *vt_pdo_exception_class;

static zend_object_handlers handlers;

static void free_connection(zend_object *object)
{
    vt_pdo_connection *connection = (vt_pdo_connection *)object;
    zend_object_std_dtor(object);
    /* The collector and the end of the request free objects in any order. */
    if (connection->handle && !(OBJ_FLAGS(connection->pdo) & IS_OBJ_FREE_CALLED)) {
        vt_pdo_connection_disown(connection);
        if (connection->driver == &vt_pdo_sqlite) {
            vt_sqlite_yield_when_busy(connection->handle, NULL);
        }
        if (connection->stock_methods) {
            connection->handle->methods = connection->stock_methods;
        }
    }
    if (connection->cache.numbers) {
        zend_array_destroy(connection->cache.numbers);
        connection->cache.numbers = NULL;
    }
    vt_clear_object(&connection->pdo);
    zend_array_release(connection->settings);
}

static HashTable *report_connection(zend_object *object, zval **table, int *count)
{
    vt_pdo_connection *connection = (vt_pdo_connection *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, connection->pdo);
    zval settings;
    ZVAL_ARR(&settings, connection->settings);
    zend_get_gc_buffer_add_zval(buffer, &settings);
    return vt_report_done(buffer, table, count);
}

void vt_pdo_connection_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_connection;
    handlers.get_gc = report_connection;
    handlers.clone_obj = NULL;
}

vt_blocking_call *vt_pdo_begin_own_call(void)
{
    static const vt_call_kind kind = {0};
    return vt_blocking_call_begin(&kind, VT_CALL_EXCLUSIVE, NULL);
}

void vt_pdo_hide_dsn(void)
{
    zval *trace = EG(exception) && !vt_is_exiting() ? vt_exception_slot(EG(exception), ZEND_STR_TRACE) : NULL;
    if (!trace || Z_TYPE_P(trace) != IS_ARRAY || Z_REFCOUNT_P(trace) != 1) {
        return;
    }
    zval *frame;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(trace), frame)
        if (Z_TYPE_P(frame) != IS_ARRAY) {
            continue;
        }
        const zval *class = zend_hash_find(Z_ARR_P(frame), ZSTR_KNOWN(ZEND_STR_CLASS));
        const zval *method = zend_hash_find(Z_ARR_P(frame), ZSTR_KNOWN(ZEND_STR_FUNCTION));
        if (class && method && Z_TYPE_P(class) == IS_STRING && Z_TYPE_P(method) == IS_STRING &&
            zend_string_equals(Z_STR_P(class), vt_pdo_class->name) &&
            (zend_string_equals_literal(Z_STR_P(method), "__construct") ||
             zend_string_equals_literal(Z_STR_P(method), "connect"))) {
            SEPARATE_ARRAY(frame);
            zend_hash_del(Z_ARR_P(frame), ZSTR_KNOWN(ZEND_STR_ARGS));
        }
    ZEND_HASH_FOREACH_END();
}

void vt_pdo_connection_reconfigure(vt_pdo_connection *connection)
{
    if (connection->driver == &vt_pdo_sqlite) {
        vt_sqlite_yield_when_busy(connection->handle, &connection->busy_wait);
    }
}

bool vt_pdo_connection_call(vt_pdo_connection *connection, const char *method, zval *argument, zval *result)
{
    connection->handle->error_mode = PDO_ERRMODE_EXCEPTION;
    return vt_call_method(connection->pdo, method, argument, argument != NULL, result);
}

/* MySQL's exec() would leave rows unread, and the others' query() takes only one statement. */
bool vt_pdo_connection_run(vt_pdo_connection *connection, const char *sql)
{
    zval argument, result = {0}, has_more;
    ZVAL_STRING(&argument, sql);
    vt_pdo_connection_call(connection, connection->driver == &vt_pdo_mysql ? "query" : "exec", &argument, &result);
    while (!EG(exception) && Z_TYPE(result) == IS_OBJECT &&
           vt_call_method(Z_OBJ(result), "nextRowset", NULL, 0, &has_more) && Z_TYPE(has_more) == IS_TRUE) {
    }
    vt_clear_value(&result);
    vt_clear_value(&argument);
    return !EG(exception);
}

void vt_pdo_connection_forward(vt_pdo_connection *connection, zend_string *name, zval *arguments, uint32_t count,
                               zend_array *named, zval *result)
{
    zend_object *pdo = connection->pdo;
    zend_function *method = pdo->handlers->get_method(&pdo, name, NULL);
    if (method) {
        zend_call_known_function(method, pdo, pdo->ce, result, count, arguments, named);
    } else {
        zend_throw_error(NULL, "Call to undefined method PDO::%s()", ZSTR_VAL(name));
    }
}

static bool initialize(vt_pdo_connection *connection, zend_array *init_sql)
{
    vt_pdo_connection_reconfigure(connection);
    const zval *sql;
    ZEND_HASH_FOREACH_VAL(init_sql, sql)
        if (!vt_pdo_connection_run(connection, Z_STRVAL_P(sql))) {
            return false;
        }
        vt_pdo_connection_reconfigure(connection);
    ZEND_HASH_FOREACH_END();
    if (vt_pdo_connection_status(connection) != VT_PDO_IDLE) {
        zend_throw_exception(vt_pdo_exception_class, "PDO::ATTR_POOL_INIT_SQL must not leave a transaction open", 0);
    }
    return !EG(exception);
}

static bool prepare_from_cache(pdo_dbh_t *handle, zend_string *sql, pdo_stmt_t *statement, zval *options)
{
    vt_pdo_connection *connection = VT_CONTAINER(handle->methods, vt_pdo_connection, methods);
    pdo_dbh_prepare_func stock = connection->stock_methods->preparer;
    /* A statement that was prepared before a USE, say, would still mean the other database's tables. */
    return connection->effects & VT_SQL_CHANGES_SESSION
               ? stock(handle, sql, statement, options)
               : connection->driver->prepare(&connection->cache, stock, sql, statement, options);
}

static void start_caching(vt_pdo_connection *connection, zend_long size)
{
    connection->cache = (vt_statement_cache){zend_new_array(0), size};
    connection->stock_methods = connection->handle->methods;
    connection->methods = *connection->stock_methods;
    connection->methods.preparer = prepare_from_cache;
    connection->handle->methods = &connection->methods;
}

vt_pdo_connection *vt_pdo_connect(const vt_pdo_driver *driver, zval *arguments, zend_array *init_sql,
                                  zend_long cache_size)
{
    zval pdo;
    object_init_ex(&pdo, vt_builtin_class(driver->class_name) ?: vt_pdo_class);
    vt_pdo_connection *connection = vt_object_new(sizeof(*connection), zend_standard_class_def, &handlers);
    *connection =
        (vt_pdo_connection){.std = connection->std, .pdo = Z_OBJ(pdo), .driver = driver, .settings = zend_new_array(0)};
    vt_list_init(&connection->review_node);
    vt_pdo_set_exclusive(connection->pdo);
    connection->fork_count = vt_fork_count;
    if (vt_call_method(connection->pdo, "__construct", arguments, 4, NULL)) {
        connection->handle = php_pdo_dbh_fetch_inner(connection->pdo);
    }
    if (!connection->handle || !initialize(connection, init_sql)) {
        vt_pdo_hide_dsn();
        vt_release_object(&connection->std);
        return NULL;
    }
    if (cache_size && driver->prepare) {
        start_caching(connection, cache_size);
    }
    connection->since = vt_now();
    return connection;
}

static bool has_events(const vt_pdo_connection *connection, short events)
{
    struct pollfd question = {.fd = connection->driver->socket(connection->handle), .events = events};
    return question.fd >= 0 && poll(&question, 1, 0) > 0;
}

bool vt_pdo_connection_is_lost(vt_pdo_connection *connection)
{
    if (connection->driver->after_failure) {
        connection->driver->after_failure(connection->handle);
    }
    return vt_pdo_connection_status(connection) == VT_PDO_BROKEN || has_events(connection, POLLRDHUP);
}

/* All that a server sends to an idle connection is an error before it closes it. */
bool vt_pdo_connection_is_stale(vt_pdo_connection *connection)
{
    return has_events(connection, POLLIN);
}

bool vt_pdo_connection_disown(vt_pdo_connection *connection)
{
    if (EXPECTED(connection->fork_count == vt_fork_count)) {
        return false;
    }
    int socket = connection->driver->socket(connection->handle);
    int nothing = socket >= 0 ? open("/dev/null", O_RDWR | O_CLOEXEC) : -1;
    if (nothing >= 0) {
        dup3(nothing, socket, O_CLOEXEC);
        close(nothing);
    }
    return true;
}

void vt_pdo_connection_abort(vt_pdo_connection *connection)
{
    pdo_dbh_t *handle = connection->handle;
    handle->in_txn = false;
    if (vt_pdo_connection_disown(connection)) {
        return;
    }
    if (connection->driver == &vt_pdo_sqlite) {
        handle->methods->rollback(handle);
    } else {
        shutdown(connection->driver->socket(handle), SHUT_RDWR);
    }
}

#endif
