/* One call on a lease's connection: what must hold before it, and what it has changed. */
#ifndef VOLTAIC_PDO_USE_H
#define VOLTAIC_PDO_USE_H

#include "ext/pdo/lease.h"

/* These join the effects of sql.h. */
enum {
    VT_USE_JOINS_TRANSACTION = VT_SQL_OWN_FLAG,
    VT_USE_RUNS = VT_SQL_OWN_FLAG << 1, /* Without this, SQL is only being prepared and has no effects yet. */
    VT_USE_STATEMENT = VT_USE_JOINS_TRANSACTION | VT_USE_RUNS,
};

/* Returns a reference to the connection, ready for a call with those EFFECTS, or NULL after an exception. The lease may
 * be gone in that case. */
vt_pdo_connection *vt_pdo_use_begin(vt_pdo_lease *lease, unsigned effects);

/* Takes back the reference. The lease may be gone afterwards. */
void vt_pdo_use_end(vt_pdo_lease *lease, vt_pdo_connection *connection, unsigned effects, bool failed);

/* Throws a PDOException as a driver would. */
void vt_pdo_throw(const char *sqlstate, const char *message);

void vt_pdo_throw_lost_transaction(void);

#endif
