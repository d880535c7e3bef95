/* What one coroutine has of one pooled PDO: its transaction, its last id and error, and at times a connection. */
#ifndef VOLTAIC_PDO_LEASE_H
#define VOLTAIC_PDO_LEASE_H

#include "ext/pdo/source.h"

/* What is behind a pooled PDO object: its handle's driver_data. */
typedef struct vt_pdo_client {
    pdo_dbh_t *handle;
    vt_pool *pool;        /* Owned. */
    zend_array *settings; /* Owned: see settings.h. */
    HashTable *leases;    /* By fiber. */
} vt_pdo_client;

typedef enum {
    VT_TRANSACTION_NONE,
    /* It begins with the first statement. A framework counts a transaction once beginTransaction() has returned, so if
     * that waited, another coroutine could get in between. */
    VT_TRANSACTION_PENDING,
    VT_TRANSACTION_OPEN,
    VT_TRANSACTION_LOST, /* The server has rolled it back, and the program has yet to. */
} vt_pdo_transaction;

/* A coroutine, or {main}, that has used a pooled PDO. */
typedef struct vt_pdo_borrower {
    zend_object std;
    zend_fiber *fiber; /* NULL for {main}. */
    vt_list leases;
    bool left_transaction; /* One of its leases has ended inside a transaction. */
} vt_pdo_borrower;

typedef struct vt_pdo_lease {
    vt_pdo_client *client;     /* NULL once that or the lease has ended. */
    vt_pdo_borrower *borrower; /* NULL once the lease has ended; the last of its calls then frees it. */
    vt_list borrower_node;
    vt_pdo_connection *connection; /* Or NULL. */
    uint32_t calls;
    vt_pdo_transaction transaction;
    bool has_begun;       /* From beginTransaction() to commit() or rollBack(), even if MySQL commits in between. */
    bool may_roll_back;   /* Its commit has failed, after which programs call rollBack(). */
    zval error;           /* Owned: errorInfo(), or null after a success, or IS_UNDEF before any call. */
    zend_string *last_id; /* Owned, or NULL. */
    vt_pdo_connection *id_source; /* The one that was given back and is being asked for the id, or NULL. */
    vt_list id_waiters;
} vt_pdo_lease;

vt_pdo_lease *vt_pdo_lease_new(vt_pdo_client *client, vt_pdo_borrower *borrower);

/* Returns the connection, if it had one and no call is using it, for the caller to have reviewed. Runs no PHP code. */
vt_pdo_connection *vt_pdo_lease_end(vt_pdo_lease *lease);

/* Makes the lease's transaction agree with its connection's. */
void vt_pdo_lease_update(vt_pdo_lease *lease);

/* Parts the lease from its connection, which it returns. */
vt_pdo_connection *vt_pdo_lease_detach(vt_pdo_lease *lease);

/* Takes over ID, which may be NULL. */
void vt_pdo_lease_set_id(vt_pdo_lease *lease, zend_string *id);

/* Whether it must keep its connection between calls. */
static inline bool vt_pdo_lease_is_pinned(const vt_pdo_lease *lease)
{
    return lease->transaction == VT_TRANSACTION_OPEN || lease->connection->statements ||
           (lease->connection->effects & VT_SQL_CHANGES_SESSION);
}

#endif
