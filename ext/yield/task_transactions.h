/* In a worker, a database transaction belongs to the task that began it.
 *
 * Tasks that interleave often share a connection through a static variable. What one of them wrote inside another's
 * transaction would be lost if that task timed out. So its calls wait for the transaction to end, unless they only
 * read: the transaction's task may be waiting for what they read. */
#ifndef VOLTAIC_YIELD_TASK_TRANSACTIONS_H
#define VOLTAIC_YIELD_TASK_TRANSACTIONS_H

#include "ext/yield/blocking_call.h"

typedef struct vt_code_owner {
    uint64_t task; /* Its number, or 0. */
    bool is_running;
} vt_code_owner;

/* For the rest of this thread's request. FIND_OWNER tells which task the running code belongs to. */
void vt_task_transactions_enable(vt_code_owner (*find_owner)(void));

/* TASK has returned, so the transactions that it leaves open become everyone's. */
void vt_task_transactions_release(uint64_t task);

/* TASK has failed or been cancelled. Its transactions are to be rolled back, unless its coroutines MAY_GO_ON in them.
 * Returns whether it has left any. */
bool vt_task_transactions_abandon(uint64_t task, bool may_go_on);

/* The rest is for turns.c. */

/* Where CALL must wait until another task's transaction on KEY has ended, or NULL if it need not. */
vt_list *vt_task_transaction_queue(const vt_blocking_call *call, vt_turn_key key);

/* For a call that has the turn on KEY: rolls back what a failed task left there. False if the call must not run. */
bool vt_task_transaction_clean_up(vt_blocking_call *call, vt_turn_key key);

/* The running code has a transaction open on KEY. A database layer keeps its own record of it if it IS_COUNTED. */
void vt_task_transaction_open(const vt_blocking_call *call, vt_turn_key key, bool is_counted);
void vt_task_transaction_close(vt_turn_key key);

/* At the end of a request. */
void vt_task_transactions_free(void);

#endif
