/* Coroutines that share a connection take turns.
 *
 * A turn lasts through a call and until its holder waits for something else, so that lastInsertId() still belongs to
 * the insert. Inside a transaction it also lasts through the holder's other blocking calls, but not through await() or
 * delay(), where the program has always let others in. */
#ifndef VOLTAIC_YIELD_TURNS_H
#define VOLTAIC_YIELD_TURNS_H

#include "ext/yield/blocking_call.h"

/* Waits until the call has all its connections. Returns false after an exception. */
bool vt_turns_take(vt_blocking_call *call);

/* After the stock code. It may wait, if the call was overtaken. */
void vt_turns_return(vt_blocking_call *call);

/* As CALLER starts to wait in a call: lets go of the connections that it has no need to keep. */
void vt_turns_before_wait(vt_caller *caller);
void vt_turns_after_wait(vt_caller *caller);

/* Whether CALLER is in a transaction that a database layer counts (transactions.h). */
bool vt_turns_forbid_yielding(const vt_caller *caller);

/* The coroutine whose call or transaction would be disturbed if the running code used the connection now, or NULL. */
vt_caller *vt_turn_user(vt_turn_key key);

/* Whether a call of the running code would get the turn without waiting. */
bool vt_turn_is_available(vt_turn_key key);

/* Makes the call that is parked on the connection, if any, throw an Error that says that CLOSER closed it. */
void vt_turn_evict(vt_turn_key key, const char *closer);

/* Whether there is such a user of any connection that calls of KIND may use. */
bool vt_turns_any_in_use(const vt_call_kind *kind);

/* Who holds the connection that CALL is queued for, or NULL. */
const vt_caller *vt_turn_awaited_holder(const vt_blocking_call *call);

/* Whether another coroutine's transaction came between the running coroutine's last call on KEY and now. */
bool vt_turn_was_overtaken(vt_turn_key key);

/* The connection is being closed, and its transaction with it. */
void vt_turn_end_transaction(vt_turn_key key);

/* At the end of a request. */
void vt_turns_free(void);

#endif
