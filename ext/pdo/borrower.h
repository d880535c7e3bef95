/* Finding the running coroutine's leases, and ending them with it. */
#ifndef VOLTAIC_PDO_BORROWER_H
#define VOLTAIC_PDO_BORROWER_H

#include "ext/pdo/lease.h"
#include "ext/yield/address_table.h"

void vt_pdo_borrower_startup(void);

/* Runs no PHP code. */
vt_pdo_lease *vt_pdo_lease_begin(vt_pdo_client *client);

/* The running coroutine's, or NULL. */
static inline vt_pdo_lease *vt_pdo_lease_find(const vt_pdo_client *client)
{
    return vt_address_find(client->leases, (uintptr_t)EG(active_fiber));
}

static inline vt_pdo_lease *vt_pdo_lease_of(vt_pdo_client *client)
{
    return vt_pdo_lease_find(client) ?: vt_pdo_lease_begin(client);
}

void vt_pdo_borrowers_deactivate(void);
void vt_pdo_borrowers_after_request(void);

#endif
