#include "ext/pdo/driver.h"

#if VT_HAS_PDO && __has_include(<ext/mysqlnd/mysqlnd.h>)

#include <ext/mysqlnd/mysqlnd.h>
#include <main/php_network.h>

enum {
    SERVER_SHUTDOWN = 1053,
    LOCK_DEADLOCK = 1213,
    CONNECTION_KILLED = 1927,
    INTERACTION_TIMEOUT = 4031,
};

static bool load(const zend_module_entry *module)
{
    const zend_module_dep *dependency = module->deps;
    while (dependency && dependency->name && strcmp(dependency->name, "mysqlnd") != 0) {
        dependency++;
    }
    return dependency && dependency->name;
}

static MYSQLND_CONN_DATA *data_of(pdo_dbh_t *handle)
{
    return ((MYSQLND *)VT_PDO_CLIENT_CONNECTION(handle))->data;
}

static vt_pdo_status status(pdo_dbh_t *handle)
{
    const MYSQLND_CONN_DATA *data = data_of(handle);
    if (data->state.state == CONN_QUIT_SENT) {
        return VT_PDO_BROKEN;
    }
    if (data->upsert_status->server_status & SERVER_STATUS_IN_TRANS) {
        return VT_PDO_IN_TRANSACTION;
    }
    return data->state.state == CONN_READY ? VT_PDO_IDLE : VT_PDO_BUSY;
}

static int socket_of(pdo_dbh_t *handle)
{
    const php_stream *stream = data_of(handle)->vio->data->stream;
    return stream ? ((php_netstream_data_t *)stream->abstract)->socket : -1;
}

/* An error packet carries no status. */
static void after_failure(pdo_dbh_t *handle)
{
    MYSQLND_CONN_DATA *data = data_of(handle);
    unsigned error = data->error_info->error_no;
    if (error == LOCK_DEADLOCK) {
        data->upsert_status->server_status &= ~SERVER_STATUS_IN_TRANS;
    } else if (error == SERVER_SHUTDOWN || error == CONNECTION_KILLED || error == INTERACTION_TIMEOUT) {
        shutdown(socket_of(handle), SHUT_RDWR);
    }
}

/* How a statement's driver_data begins. */
typedef struct {
    void *handle, *result, *fields;
    struct {
        const char *file;
        int line, code;
        char *message;
    } error;
    MYSQLND_STMT *prepared; /* NULL if it is emulated. */
} statement_data;

/* A number in the cache is the server's id, with the count of parameters above it. */
#define ID_BITS 32

static func_mysqlnd_stmt__prepare next_prepare;
ZEND_TLS zend_long offered; /* From the cache, for the preparation that is about to begin; or 0. */

/* Leaves the statement as it is after preparing a SHOW: its columns come with each execution. */
static enum_func_status prepare_or_reuse(MYSQLND_STMT *const prepared, const char *const sql, const size_t length)
{
    if (!offered) {
        return next_prepare(prepared, sql, length);
    }
    prepared->data->stmt_id = (uint32_t)offered;
    prepared->data->param_count = (unsigned)(offered >> ID_BITS);
    prepared->data->state = MYSQLND_STMT_PREPARED;
    offered = 0;
    return PASS;
}

static void keep(vt_statement_cache *cache, pdo_stmt_t *statement)
{
    MYSQLND_STMT *prepared = ((statement_data *)statement->driver_data)->prepared;
    if (!prepared || !prepared->data->stmt_id) {
        return;
    }
    /* All statements of the process have the same methods. */
    func_mysqlnd_stmt__prepare current = __atomic_load_n(&prepared->m->prepare, __ATOMIC_ACQUIRE);
    if (current != prepare_or_reuse) {
        __atomic_store_n(&next_prepare, current, __ATOMIC_RELAXED);
        __atomic_store_n(&prepared->m->prepare, prepare_or_reuse, __ATOMIC_RELEASE);
    }
    zend_long number = (zend_long)prepared->data->param_count << ID_BITS | (zend_long)prepared->data->stmt_id;
    prepared->data->stmt_id = (uint32_t)vt_statement_cache_put(cache, statement->query_string, number);
}

static bool prepare(vt_statement_cache *cache, pdo_dbh_prepare_func stock, zend_string *sql, pdo_stmt_t *statement,
                    zval *options)
{
    offered = vt_statement_cache_take(cache, sql);
    bool succeeded = stock(statement->dbh, sql, statement, options);
    if (offered) { /* The statement is emulated. */
        vt_statement_cache_put(cache, sql, offered);
        offered = 0;
    }
    return succeeded;
}

const vt_pdo_driver vt_pdo_mysql = {"mysql",   "pdo\\mysql",  VT_MYSQL, load, status,
                                    socket_of, after_failure, prepare,  keep};

#else

static bool load(ZEND_ATTRIBUTE_UNUSED const zend_module_entry *module)
{
    return false;
}

const vt_pdo_driver vt_pdo_mysql = {.name = "mysql", .class_name = "pdo\\mysql", .load = load};

#endif
