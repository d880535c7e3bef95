#include "ext/pdo/driver.h"

#if VT_HAS_PDO

#include "ext/yield/extensions.h"

enum {
    COMMAND_OK = 1,
    TUPLES_OK = 2,
    SOURCE_FUNCTION = 'R',
};

static struct {
    int (*transaction_status)(const void *connection);
    int (*socket)(const void *connection);
    void *(*exec)(void *connection, const char *sql);
    int (*result_status)(const void *result);
    const char *(*get_value)(const void *result, int row, int column);
    const char *(*error_field)(const void *result, int field);
    void (*clear)(void *result);
} libpq;

static bool load(const zend_module_entry *module)
{
    return (libpq.transaction_status = vt_module_symbol(module, "PQtransactionStatus")) &&
           (libpq.socket = vt_module_symbol(module, "PQsocket")) && (libpq.exec = vt_module_symbol(module, "PQexec")) &&
           (libpq.result_status = vt_module_symbol(module, "PQresultStatus")) &&
           (libpq.get_value = vt_module_symbol(module, "PQgetvalue")) &&
           (libpq.error_field = vt_module_symbol(module, "PQresultErrorField")) &&
           (libpq.clear = vt_module_symbol(module, "PQclear"));
}

static vt_pdo_status status(pdo_dbh_t *handle)
{
    /* In the order of libpq's PGTransactionStatusType. */
    static const vt_pdo_status statuses[] = {VT_PDO_IDLE, VT_PDO_BUSY, VT_PDO_IN_TRANSACTION, VT_PDO_IN_TRANSACTION,
                                             VT_PDO_BROKEN};
    return statuses[libpq.transaction_status(VT_PDO_CLIENT_CONNECTION(handle))];
}

static int socket_of(pdo_dbh_t *handle)
{
    return libpq.socket(VT_PDO_CLIENT_CONNECTION(handle));
}

bool vt_pgsql_forget_ids(pdo_dbh_t *handle, zend_string **id)
{
    /* A bare lastval() would fill the server's log with errors about tables that have no sequence. */
    static const char read_and_forget[] =
        "DO $$BEGIN PERFORM set_config('voltaic.last_id', lastval()::text, true); "
        "EXCEPTION WHEN object_not_in_prerequisite_state OR insufficient_privilege THEN NULL; END$$; "
        "DISCARD SEQUENCES; SELECT current_setting('voltaic.last_id', true)";
    void *result = libpq.exec(VT_PDO_CLIENT_CONNECTION(handle), id ? read_and_forget : "DISCARD SEQUENCES");
    bool succeeded = libpq.result_status(result) == (id ? TUPLES_OK : COMMAND_OK);
    const char *value = succeeded && id ? libpq.get_value(result, 0, 0) : "";
    if (id && *value) {
        *id = zend_string_init(value, strlen(value), false);
    }
    libpq.clear(result);
    return succeeded;
}

/* How a statement's driver_data begins. */
typedef struct {
    void *handle, *result, *columns, *cursor_name;
    char *name; /* NULL unless the server is to prepare it. */
    void *sql, *values, *lengths, *formats, *types;
    int row;
    bool is_prepared;
} statement_data;

/* The driver's own names repeat after 2^32 statements, which a cached one can outlive. */
#define NAME_PREFIX "voltaic_"

ZEND_TLS zend_long last_number;
ZEND_TLS struct pdo_stmt_methods reused_methods;
ZEND_TLS pdo_stmt_execute_func stock_execute;

static void set_name(statement_data *data, zend_long number)
{
    efree(data->name);
    spprintf(&data->name, 0, NAME_PREFIX ZEND_LONG_FMT, number);
}

/* Whether the server has refused to start it, because its columns have changed since it was prepared. */
static bool is_outdated(const statement_data *data)
{
    const char *function = libpq.error_field(data->result, SOURCE_FUNCTION);
    return function && strcmp(function, "RevalidateCachedQuery") == 0;
}

static int execute_reused(pdo_stmt_t *statement)
{
    statement_data *data = statement->driver_data;
    /* The refusal would abort a transaction, and PDO keeps the columns of the first execution. */
    bool may_repeat = !statement->executed && status(statement->dbh) == VT_PDO_IDLE;
    int succeeded = stock_execute(statement);
    if (succeeded || !may_repeat || !is_outdated(data)) {
        return succeeded;
    }
    char sql[64];
    snprintf(sql, sizeof(sql), "DEALLOCATE %s", data->name);
    libpq.clear(libpq.exec(VT_PDO_CLIENT_CONNECTION(statement->dbh), sql));
    data->is_prepared = false;
    memcpy(statement->error_code, PDO_ERR_NONE, sizeof(PDO_ERR_NONE));
    return stock_execute(statement);
}

/* The server reads these literals as the time at which it prepares the statement. */
static bool names_the_present(const zend_string *sql)
{
    const char *text = ZSTR_VAL(sql);
    return strcasestr(text, "'now") || strcasestr(text, "'today") || strcasestr(text, "'tomorrow") ||
           strcasestr(text, "'yesterday");
}

static bool prepare(vt_statement_cache *cache, pdo_dbh_prepare_func stock, zend_string *sql, pdo_stmt_t *statement,
                    zval *options)
{
    if (!stock(statement->dbh, sql, statement, options)) {
        return false;
    }
    statement_data *data = statement->driver_data;
    zend_long number = data->name ? vt_statement_cache_take(cache, sql) : 0;
    if (number) {
        set_name(data, number);
        data->is_prepared = true;
        stock_execute = statement->methods->executer;
        reused_methods = *statement->methods;
        reused_methods.executer = execute_reused;
        statement->methods = &reused_methods;
    } else if (data->name && !names_the_present(sql)) {
        set_name(data, ++last_number);
    }
    return true;
}

static void keep(vt_statement_cache *cache, pdo_stmt_t *statement)
{
    statement_data *data = statement->driver_data;
    if (!data->is_prepared || strncmp(data->name, ZEND_STRL(NAME_PREFIX)) != 0 || is_outdated(data)) {
        return;
    }
    zend_long own = ZEND_STRTOL(data->name + strlen(NAME_PREFIX), NULL, 10);
    zend_long evicted = vt_statement_cache_put(cache, statement->query_string, own);
    data->is_prepared = evicted != 0;
    if (evicted) {
        set_name(data, evicted);
    }
}

const vt_pdo_driver vt_pdo_pgsql = {"pgsql", "pdo\\pgsql", VT_PGSQL, load, status, socket_of, NULL, prepare, keep};

#endif
