#include "ext/pdo/lease.h"

#if VT_HAS_PDO

#include "ext/yield/address_table.h"
#include "ext/yield/pdo.h"
#include "ext/yield/turns.h"

vt_pdo_lease *vt_pdo_lease_new(vt_pdo_client *client, vt_pdo_borrower *borrower)
{
    vt_pdo_lease *lease = emalloc(sizeof(*lease));
    *lease = (vt_pdo_lease){.client = client, .borrower = borrower};
    vt_list_init(&lease->id_waiters);
    vt_list_append(&borrower->leases, &lease->borrower_node);
    vt_address_add(&client->leases, (uintptr_t)borrower->fiber, lease);
    return lease;
}

void vt_pdo_lease_update(vt_pdo_lease *lease)
{
    vt_pdo_status status = vt_pdo_connection_status(lease->connection);
    if (status == VT_PDO_IN_TRANSACTION) {
        lease->transaction = VT_TRANSACTION_OPEN;
    } else if (status == VT_PDO_IDLE && lease->transaction == VT_TRANSACTION_OPEN) {
        lease->transaction = VT_TRANSACTION_NONE;
    }
    /* Before PHP 8.4, SQLite's driver knows of no transaction that SQL has begun or ended. */
    lease->connection->handle->in_txn = lease->transaction == VT_TRANSACTION_OPEN;
}

vt_pdo_connection *vt_pdo_lease_detach(vt_pdo_lease *lease)
{
    vt_pdo_connection *connection = lease->connection;
    ZEND_ASSERT(connection->lease == lease && "a lease and its connection point to each other");
    lease->connection = NULL;
    connection->lease = NULL;
    if (EG(active)) { /* Or the next coroutine on the same fiber would keep the turn, and hold up the rollback. */
        vt_turn_end_transaction(vt_pdo_key(connection->pdo));
    }
    return connection;
}

void vt_pdo_lease_set_id(vt_pdo_lease *lease, zend_string *id)
{
    vt_clear_string(&lease->last_id);
    lease->last_id = id;
    if (lease->id_source) {
        lease->id_source->id_reader = NULL;
        lease->id_source = NULL;
    }
}

static void leave_borrower(vt_pdo_lease *lease)
{
    if (lease->connection) {
        vt_pdo_lease_update(lease);
    }
    lease->borrower->left_transaction |= lease->transaction != VT_TRANSACTION_NONE;
    if (lease->client) {
        vt_address_remove(lease->client->leases, (uintptr_t)lease->borrower->fiber);
    }
    vt_list_remove(&lease->borrower_node);
    lease->client = NULL;
    lease->borrower = NULL;
}

vt_pdo_connection *vt_pdo_lease_end(vt_pdo_lease *lease)
{
    if (lease->borrower) {
        leave_borrower(lease);
    }
    if (lease->calls) {
        return NULL;
    }
    vt_pdo_connection *connection = lease->connection ? vt_pdo_lease_detach(lease) : NULL;
    vt_pdo_lease_set_id(lease, NULL);
    vt_clear_value(&lease->error);
    efree(lease);
    return connection;
}

#endif
