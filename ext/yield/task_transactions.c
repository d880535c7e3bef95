#include "ext/yield/task_transactions.h"

#include "ext/yield/address_table.h"
#include "ext/yield/transactions.h"

typedef struct transaction {
    vt_turn_key key;
    uint64_t task;
    bool is_abandoned;
    bool is_relied_on; /* A database layer or a coroutine would take it for open after a rollback. */
    vt_list waiters;
} transaction;

ZEND_TLS vt_code_owner (*code_owner)(void); /* NULL outside a worker. */
ZEND_TLS HashTable *transactions;           /* By key. */

void vt_task_transactions_enable(vt_code_owner (*find_owner)(void))
{
    code_owner = find_owner;
}

static void wake_all(transaction *open)
{
    for (vt_waiter *waiter; (waiter = vt_first_waiter(&open->waiters));) {
        vt_wake(waiter, NULL);
    }
}

void vt_task_transaction_close(vt_turn_key key)
{
    transaction *open = vt_address_find(transactions, key);
    if (open) {
        vt_address_remove(transactions, key);
        wake_all(open);
        efree(open);
    }
}

void vt_task_transaction_open(const vt_blocking_call *call, vt_turn_key key, bool is_counted)
{
    if (!code_owner || !call->kind->roll_back || (call->flags & VT_CALL_EXCLUSIVE)) {
        return;
    }
    vt_code_owner owner = code_owner();
    if (owner.is_running && !vt_address_find(transactions, key)) {
        transaction *open = emalloc(sizeof(*open));
        *open = (transaction){.key = key, .task = owner.task, .is_relied_on = is_counted};
        vt_list_init(&open->waiters);
        vt_address_add(&transactions, key, open);
    }
}

void vt_task_transactions_release(uint64_t task)
{
    if (transactions) {
        const transaction *open;
        ZEND_HASH_FOREACH_PTR(transactions, open)
            if (open->task == task) {
                vt_task_transaction_close(open->key);
            }
        ZEND_HASH_FOREACH_END();
    }
}

bool vt_task_transactions_abandon(uint64_t task, bool may_go_on)
{
    bool has_any = false;
    if (transactions) {
        transaction *open;
        ZEND_HASH_FOREACH_PTR(transactions, open)
            if (open->task == task) {
                open->is_abandoned = has_any = true;
                open->is_relied_on |= may_go_on;
                wake_all(open);
            }
        ZEND_HASH_FOREACH_END();
    }
    return has_any;
}

static transaction *find_foreign(vt_turn_key key)
{
    transaction *open = vt_address_find(transactions, key);
    return open && open->task != code_owner().task ? open : NULL;
}

static bool only_reads(const vt_blocking_call *call)
{
    return !(call->flags & VT_CALL_REQUEST) || vt_call_selects(call) ||
           (call->kind->only_reads && call->kind->only_reads(call));
}

vt_list *vt_task_transaction_queue(const vt_blocking_call *call, vt_turn_key key)
{
    transaction *open = find_foreign(key);
    return open && !open->is_abandoned && !only_reads(call) ? &open->waiters : NULL;
}

bool vt_task_transaction_clean_up(vt_blocking_call *call, vt_turn_key key)
{
    const transaction *open = find_foreign(key);
    if (EXPECTED(!open) || !open->is_abandoned || !(call->flags & VT_CALL_REQUEST)) {
        return true;
    }
    if (open->is_relied_on || !call->kind->roll_back || !call->kind->roll_back(call)) {
        return only_reads(call) || call->abort.exception;
    }
    vt_task_transaction_close(key);
    return true;
}

void vt_task_transactions_free(void)
{
    if (transactions) {
        transaction *open;
        ZEND_HASH_FOREACH_PTR(transactions, open)
            vt_subscribers_drop(&open->waiters);
            efree(open);
        ZEND_HASH_FOREACH_END();
    }
    vt_address_table_free(&transactions);
    code_owner = NULL;
}
