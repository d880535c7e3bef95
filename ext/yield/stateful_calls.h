/* Noticing calls that may leave state behind in a connection or a lock: a transaction, an unread reply, a held lock. */
#ifndef VOLTAIC_YIELD_STATEFUL_CALLS_H
#define VOLTAIC_YIELD_STATEFUL_CALLS_H

#include "ext/compat.h"

/* At startup: guards the clients that never yield, so that their calls are seen too. */
void vt_stateful_calls_guard(void);

/* Whether this call of a guarded function may leave such state. */
bool vt_call_is_stateful(zend_execute_data *call);

#endif
