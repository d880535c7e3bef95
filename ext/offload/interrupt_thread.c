#include "ext/offload/interrupt_thread.h"

#include "loop/thread.h"

static void *stand_guard(void *argument)
{
    vt_interrupt_thread *sentry = argument;
    while (sem_wait(&sentry->worker->sentry) != 0 || !sentry->dismissed) {
        /* The engine writes this with no lock, and a worker stuck in C cannot be asked. It is only ever compared, and
         * a stale value lasts until the supervisor's next round. */
        sentry->worker->active_fiber = (uintptr_t)__atomic_load_n(sentry->active_fiber, __ATOMIC_RELAXED);
        zend_atomic_bool_store(sentry->interrupt, true);
    }
    return NULL;
}

int vt_interrupt_thread_start(vt_interrupt_thread *sentry, vt_worker *worker)
{
    *sentry =
        (vt_interrupt_thread){.worker = worker, .interrupt = &EG(vm_interrupt), .active_fiber = &EG(active_fiber)};
    return vt_thread_start(&sentry->thread, NULL, stand_guard, sentry);
}

void vt_interrupt_thread_stop(vt_interrupt_thread *sentry)
{
    sentry->dismissed = true;
    sem_post(&sentry->worker->sentry);
    pthread_join(sentry->thread, NULL);
}

static bool is_call(const zend_op *opline)
{
    return opline->opcode == ZEND_DO_ICALL || opline->opcode == ZEND_DO_UCALL || opline->opcode == ZEND_DO_FCALL ||
           opline->opcode == ZEND_DO_FCALL_BY_NAME;
}

static bool consumes_temporary(const zend_op *opline)
{
    bool iterates = opline->opcode == ZEND_FE_FETCH_R || opline->opcode == ZEND_FE_FETCH_RW;
    return !iterates && ((opline->op1_type | opline->op2_type) & (IS_TMP_VAR | IS_VAR));
}

/*
 * The engine unwinds as if the next opcode had begun, so it would free an argument or a piece of a string that is not
 * there yet. That leaves two safe places, and every loop passes one: between statements, and right after a call,
 * which can be made to look as if the call had thrown.
 */
bool vt_interrupt_prepare_throw(zend_execute_data *frame)
{
    if (!frame->func || !ZEND_USER_CODE(frame->func->type)) {
        return true;
    }
    const zend_op_array *op_array = &frame->func->op_array;
    const zend_op *next = frame->opline, *previous = next - 1;
    if (next > op_array->opcodes && is_call(previous) && previous->result_type != IS_UNUSED) {
        zval *slot = ZEND_CALL_VAR(frame, previous->result.var), result;
        ZVAL_COPY_VALUE(&result, slot);
        ZVAL_UNDEF(slot);
        frame->opline = previous;
        zval_ptr_dtor(&result);
        return true;
    }
    bool is_last = next == op_array->opcodes + op_array->last - 1;
    if (frame->call || consumes_temporary(next) ||
        (!is_last && next[1].opcode == ZEND_OP_DATA && consumes_temporary(next + 1)) || next->opcode == ZEND_CATCH ||
        next->opcode == ZEND_RETURN || next->opcode == ZEND_FAST_CALL) {
        return false;
    }
    if (next->result_type & (IS_TMP_VAR | IS_VAR)) {
        if (next->opcode == ZEND_ROPE_INIT || next->opcode == ZEND_ADD_ARRAY_ELEMENT ||
            next->opcode == ZEND_ADD_ARRAY_UNPACK) {
            return false;
        }
        ZVAL_UNDEF(ZEND_CALL_VAR(frame, next->result.var));
    }
    return true;
}
