#include "ext/pdo/driver.h"

#if VT_HAS_PDO

#include "ext/yield/extensions.h"
#include "ext/yield/waiting.h"

static struct {
    int (*get_autocommit)(void *connection);
    void (*set_last_insert_rowid)(void *connection, int64_t id);
    int (*busy_handler)(void *connection, int (*handler)(void *context, int tries), void *context);
    int (*exec)(void *connection, const char *sql, int (*on_row)(void *, int, char **, char **), void *context,
                char **error);
} sqlite;

static bool load(const zend_module_entry *module)
{
    return (sqlite.get_autocommit = vt_module_symbol(module, "sqlite3_get_autocommit")) &&
           (sqlite.set_last_insert_rowid = vt_module_symbol(module, "sqlite3_set_last_insert_rowid")) &&
           (sqlite.busy_handler = vt_module_symbol(module, "sqlite3_busy_handler")) &&
           (sqlite.exec = vt_module_symbol(module, "sqlite3_exec"));
}

static vt_pdo_status status(pdo_dbh_t *handle)
{
    return sqlite.get_autocommit(VT_PDO_CLIENT_CONNECTION(handle)) ? VT_PDO_IDLE : VT_PDO_IN_TRANSACTION;
}

static int socket_of(ZEND_ATTRIBUTE_UNUSED pdo_dbh_t *handle)
{
    return -1;
}

void vt_sqlite_forget_id(pdo_dbh_t *handle)
{
    sqlite.set_last_insert_rowid(VT_PDO_CLIENT_CONNECTION(handle), 0);
}

/* Returns whether to try again. */
static int wait_for_lock(void *context, int tries)
{
    vt_sqlite_busy_wait *busy_wait = context;
    if (!tries) {
        busy_wait->deadline = vt_deadline(busy_wait->timeout);
        busy_wait->pause = 0;
    }
    if (!vt_time_left(busy_wait->deadline)) {
        return false;
    }
    vt_blocking_call *call = vt_waiting_call();
    if (call) {
        return vt_blocking_call_back_off(call, &busy_wait->pause);
    }
    struct timespec pause = vt_timespec(VT_MILLISECOND);
    nanosleep(&pause, NULL);
    return true;
}

static int read_timeout(void *context, ZEND_ATTRIBUTE_UNUSED int count, char **values,
                        ZEND_ATTRIBUTE_UNUSED char **names)
{
    *(uint64_t *)context = strtoull(values[0], NULL, 10) * VT_MILLISECOND;
    return 0;
}

void vt_sqlite_yield_when_busy(pdo_dbh_t *handle, vt_sqlite_busy_wait *busy_wait)
{
    void *connection = VT_PDO_CLIENT_CONNECTION(handle);
    if (!busy_wait) {
        sqlite.busy_handler(connection, NULL, NULL);
        return;
    }
    uint64_t timeout = 0; /* Also while our own handler is in place. */
    sqlite.exec(connection, "PRAGMA busy_timeout", read_timeout, &timeout, NULL);
    if (timeout) {
        busy_wait->timeout = timeout;
        sqlite.busy_handler(connection, wait_for_lock, busy_wait);
    }
}

const vt_pdo_driver vt_pdo_sqlite = {"sqlite", "pdo\\sqlite", VT_SQLITE, load, status, .socket = socket_of};

#endif
