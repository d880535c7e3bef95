/* One real connection: a stock PDO object that PHP code never sees. */
#ifndef VOLTAIC_PDO_CONNECTION_H
#define VOLTAIC_PDO_CONNECTION_H

#include "ext/pdo/driver.h"
#include "ext/pool/pool.h"
#include "ext/yield/blocking_call.h"

/* A resource of the pool. Each of its statements has a reference too. */
typedef struct vt_pdo_connection {
    zend_object std;
    zend_object *pdo; /* Owned. */
    pdo_dbh_t *handle;
    const vt_pdo_driver *driver;
    zend_array *settings; /* Owned: those that have been applied. */
    unsigned fork_count;
    uint32_t statements;
    uint64_t since; /* When it was last borrowed or given back. */
    vt_sqlite_busy_wait busy_wait;
    vt_statement_cache cache;
    /* With a cache: the driver's methods, and the copy of them that the handle uses. */
    const struct pdo_dbh_methods *stock_methods;
    struct pdo_dbh_methods methods;

    /* loan.c; all of this is reset for each loan. */
    vt_pool *pool; /* Owned while it is on loan, and otherwise NULL. */
    vt_resource *resource;
    uint64_t probe;
    struct vt_pdo_lease *lease;     /* NULL once its coroutine has let go. */
    struct vt_pdo_lease *id_reader; /* The one whose id_source it is, or NULL. */
    vt_list loan_node, review_node;
    unsigned effects, last_effects; /* Of all the SQL that it has run, and of the latest. */
    bool has_id;
} vt_pdo_connection;

extern zend_class_entry *vt_pdo_class, *vt_pdo_exception_class;

void vt_pdo_connection_startup(void);

/* ARGUMENTS are the constructor's four, and INIT_SQL is a list. Returns NULL after an exception. */
vt_pdo_connection *vt_pdo_connect(const vt_pdo_driver *driver, zval *arguments, zend_array *init_sql,
                                  zend_long cache_size);

/* The pool's own calls on the connection. They throw in any error mode, and then return false. */
bool vt_pdo_connection_call(vt_pdo_connection *connection, const char *method, zval *argument, zval *result);
bool vt_pdo_connection_run(vt_pdo_connection *connection, const char *sql);

/* Calls the method NAME, which may be one of the driver's own. NAMED may be NULL. */
void vt_pdo_connection_forward(vt_pdo_connection *connection, zend_string *name, zval *arguments, uint32_t count,
                               zend_array *named, zval *result);

static inline vt_pdo_status vt_pdo_connection_status(const vt_pdo_connection *connection)
{
    return connection->driver->status(connection->handle);
}

/* After a call has failed. */
bool vt_pdo_connection_is_lost(vt_pdo_connection *connection);

/* Whether an idle connection has been closed by its server. */
bool vt_pdo_connection_is_stale(vt_pdo_connection *connection);

/* Returns whether a parent process made the connection. If so, this process can no longer reach its server. */
bool vt_pdo_connection_disown(vt_pdo_connection *connection);

/* Ends its transaction without waiting for the server. It is of no use afterwards. */
void vt_pdo_connection_abort(vt_pdo_connection *connection);

/* After anything that may have changed its settings. */
void vt_pdo_connection_reconfigure(vt_pdo_connection *connection);

/* Lets the calls that the running method makes on real connections yield. End it with vt_blocking_call_end(). */
vt_blocking_call *vt_pdo_begin_own_call(void);

/* Takes the DSN, which may hold a password, out of the pending exception's trace. */
void vt_pdo_hide_dsn(void);

#endif
