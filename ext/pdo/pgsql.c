#include "ext/pdo/driver.h"

#if VT_HAS_PDO

#include "ext/yield/extensions.h"

enum {
    COMMAND_OK = 1,
    TUPLES_OK = 2
};

static struct {
    int (*transaction_status)(const void *connection);
    int (*socket)(const void *connection);
    void *(*exec)(void *connection, const char *sql);
    int (*result_status)(const void *result);
    const char *(*get_value)(const void *result, int row, int column);
    void (*clear)(void *result);
} libpq;

static bool load(const zend_module_entry *module)
{
    return (libpq.transaction_status = vt_module_symbol(module, "PQtransactionStatus")) &&
           (libpq.socket = vt_module_symbol(module, "PQsocket")) && (libpq.exec = vt_module_symbol(module, "PQexec")) &&
           (libpq.result_status = vt_module_symbol(module, "PQresultStatus")) &&
           (libpq.get_value = vt_module_symbol(module, "PQgetvalue")) &&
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

const vt_pdo_driver vt_pdo_pgsql = {"pgsql", "pdo\\pgsql", VT_PGSQL, load, status, socket_of, NULL};

#endif
