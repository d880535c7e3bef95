/* What the pool must know about a connection and PDO does not tell, asked of each client library. */
#ifndef VOLTAIC_PDO_DRIVER_H
#define VOLTAIC_PDO_DRIVER_H

#include "ext/pdo/headers.h"
#include "ext/pdo/sql.h"
#include "ext/pdo/statement_cache.h"
#include "ext/yield/pdo.h"

typedef enum {
    VT_PDO_IDLE,
    VT_PDO_IN_TRANSACTION,
    VT_PDO_BUSY, /* A result is yet to be read. */
    VT_PDO_BROKEN,
} vt_pdo_status;

typedef struct vt_pdo_driver {
    const char *name;
    const char *class_name; /* Of its subclass of PDO, in lower case. */
    vt_sql_dialect dialect;
    /* Finds the client library in the driver's module. Returns false if that is not the one that we know. */
    bool (*load)(const zend_module_entry *module);
    /* These two do not talk to the server. */
    vt_pdo_status (*status)(pdo_dbh_t *handle);
    int (*socket)(pdo_dbh_t *handle); /* Or -1. */
    /* Optional: corrects the status by the error that a call has just met. */
    void (*after_failure)(pdo_dbh_t *handle);
    /* Optional, as a pair. The first calls STOCK, and has the statement use one from the cache if it can. The second is
     * for a statement about to be freed: it has the stock code close only what the cache does not keep. */
    bool (*prepare)(vt_statement_cache *cache, pdo_dbh_prepare_func stock, zend_string *sql, pdo_stmt_t *statement,
                    zval *options);
    void (*keep)(vt_statement_cache *cache, pdo_stmt_t *statement);
} vt_pdo_driver;

extern const vt_pdo_driver vt_pdo_mysql, vt_pdo_pgsql, vt_pdo_sqlite;

/* Inside a blocking call: makes the session forget its sequences' values. Unless ID is NULL, it first sets *ID to
 * lastval(), if there is one. Returns false if the query failed. */
bool vt_pgsql_forget_ids(pdo_dbh_t *handle, zend_string **id);

void vt_sqlite_forget_id(pdo_dbh_t *handle);

/* How a connection waits for another's lock. It must last as long as the connection is used. */
typedef struct vt_sqlite_busy_wait {
    uint64_t timeout, deadline, pause;
} vt_sqlite_busy_wait;

/* After anything that may have set the busy timeout: has that wait let other coroutines run, since one of them may
 * hold the lock. BUSY_WAIT is NULL to stop waiting. */
void vt_sqlite_yield_when_busy(pdo_dbh_t *handle, vt_sqlite_busy_wait *busy_wait);

#endif
