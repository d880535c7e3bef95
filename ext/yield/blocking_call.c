#include "ext/yield/blocking_call.h"

#include "ext/yield/address_table.h"
#include "ext/yield/scope.h"
#include "ext/yield/task_transactions.h"
#include "ext/yield/transactions.h"
#include "ext/yield/turns.h"
#include "ext/yield/waiting.h"

/* Returns false after throwing the CancelledException. */
static zend_never_inline bool check_cancellation(vt_blocking_call *call)
{
    /* A database layer that is interrupted between its count and its statement stays out of step for good. */
    if (vt_turns_forbid_yielding(call->caller) || vt_call_counting(call) != VT_NOT_COUNTED) {
        call->cancellation = NULL;
        return true;
    }
    if (!(call->flags & (VT_CALL_REQUEST | VT_CALL_CLEANUP)) || EG(exception) ||
        vt_cancellation_check(call->cancellation)) {
        return true;
    }
    if (!(call->flags & VT_CALL_CLEANUP) && !vt_call_rolls_back(call)) {
        return false;
    }
    call->cancellation = NULL;
    vt_catch_and_ignore();
    return !EG(exception);
}

static void discard(vt_blocking_call *call)
{
    vt_caller *caller = call->caller;
    ZEND_ASSERT(caller->call == call && "calls end in the reverse of the order in which they began");
    caller->call = call->outer;
    HashTable *kept = call->kept;
    efree(call);
    vt_caller_release(caller);
    if (kept) {
        zend_array_destroy(kept);
    }
}

void vt_blocking_call_keep(vt_blocking_call *call, zval *value)
{
    if (!Z_REFCOUNTED_P(value)) {
        return;
    }
    if (!call->kept) {
        call->kept = zend_new_array(0);
    }
    if (zend_hash_index_add(call->kept, vt_address_index((uintptr_t)Z_COUNTED_P(value)), value)) {
        Z_ADDREF_P(value);
    }
}

vt_blocking_call *vt_blocking_call_begin(const vt_call_kind *kind, unsigned flags, const zval *subject)
{
    vt_caller *caller = vt_caller_get();
    vt_scope scope = vt_scope_current(caller);
    vt_blocking_call *call = emalloc(sizeof(vt_blocking_call));
    *call = (vt_blocking_call){.kind = kind,
                               .flags = flags,
                               .frame = EG(current_execute_data),
                               .caller = caller,
                               .outer = caller->call,
                               .cancellation = scope.is_atomic ? NULL : scope.cancellation,
                               .socket = -1};
    if (subject) {
        ZVAL_COPY_VALUE(&call->subject, subject);
    }
    caller->call = call;
    if ((call->cancellation && !check_cancellation(call)) || (kind->key && !vt_turns_take(call))) {
        discard(call);
        return NULL;
    }
    if (kind->start) {
        kind->start(call);
    }
    return call;
}

static zend_never_inline void throw_abort(vt_blocking_call *call, zval *result)
{
    zend_clear_exception();
    if (result) {
        vt_clear_value(result);
        ZVAL_NULL(result);
    }
    vt_warnings_restore(call->warning_levels);
    vt_exception_restore(call->abort);
}

bool vt_blocking_call_end(vt_blocking_call *call, zval *result)
{
    bool is_aborted = call->abort.exception != NULL;
    if (UNEXPECTED(is_aborted)) {
        throw_abort(call, result);
    }
    if (call->kind->finish) {
        call->kind->finish(call);
    }
    vt_turns_return(call);
    discard(call);
    return !is_aborted;
}

static void abandon(vt_caller *caller)
{
    for (vt_blocking_call *call = caller->call, *outer; call; call = outer) {
        outer = call->outer;
        if (caller->waiter && !call->awaited) {
            vt_blocking_call_sever(call); /* A persistent connection must not give its reply to the next request. */
        }
        if (caller->waiter && call->kind->set_parked) {
            call->kind->set_parked(call, false);
        }
        if (caller->waiter && call->kind->finish) {
            call->kind->finish(call);
        }
        if ((call->flags & VT_CALL_FRAGILE) && caller->waiter && !call->awaited) {
            GC_ADD_FLAGS(Z_OBJ(call->subject), IS_OBJ_FREE_CALLED);
        }
        efree(call);
    }
}

void vt_blocking_calls_deactivate(void)
{
    vt_callers_free(abandon);
    vt_turns_free();
    vt_task_transactions_free();
}
