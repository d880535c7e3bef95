/* Borrowing a connection from the pool, and giving it back with nothing of its borrower left on it.
 *
 * Nothing tells us when a coroutine waits. So a connection that its lease does not need is reviewed by a microtask,
 * which can run only once that coroutine has stopped. */
#ifndef VOLTAIC_PDO_LOAN_H
#define VOLTAIC_PDO_LOAN_H

#include "ext/pdo/lease.h"
#include "ext/pool/lending.h"

/* Gives the lease a connection. Returns false after an exception. */
bool vt_pdo_borrow(vt_pdo_lease *lease);

/* Whether the running coroutine has held its connection for long enough to queue behind those that wait. */
bool vt_pdo_should_give_way(const vt_pdo_connection *connection);

/* For a lease that is not pinned. This may run the breaker's strategy. */
void vt_pdo_give_back(vt_pdo_lease *lease);

/* Gives the connection back, unless it is still needed. This may run the breaker's strategy. */
void vt_pdo_review(vt_pdo_connection *connection);

/* The same, once the running coroutine stops. It runs no PHP code on our driver. CONNECTION may be NULL. */
void vt_pdo_review_later(vt_pdo_connection *connection);

/* Closes a connection that has no lease. Safe while an exception is pending. */
void vt_pdo_discard(vt_pdo_connection *connection, vt_loan_outcome outcome);

void vt_pdo_loans_deactivate(void);
void vt_pdo_loans_after_request(void);

#endif
