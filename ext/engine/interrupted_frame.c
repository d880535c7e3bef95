#include "ext/engine/interrupted_frame.h"

#include <zend_vm.h>

bool vt_ops_jump_to(const zend_op *first, const zend_op *end, const zend_op *target)
{
    for (const zend_op *op = first; op < end; op++) {
        uint32_t flags = zend_get_opcode_flags(op->opcode);
        if (((ZEND_VM_OP1_FLAGS(flags) & ZEND_VM_OP_MASK) == ZEND_VM_OP_JMP_ADDR &&
             OP_JMP_ADDR(op, op->op1) == target) ||
            ((ZEND_VM_OP2_FLAGS(flags) & ZEND_VM_OP_MASK) == ZEND_VM_OP_JMP_ADDR &&
             OP_JMP_ADDR(op, op->op2) == target) ||
            ((flags & ZEND_VM_EXT_MASK) == ZEND_VM_EXT_JMP_ADDR &&
             ZEND_OFFSET_TO_OPLINE(op, op->extended_value) == target)) {
            return true;
        }
    }
    return false;
}

bool vt_frame_follows_call(const zend_execute_data *frame)
{
    return vt_frame_position(frame) > 0 && vt_op_is_call(frame->opline - 1) &&
           !vt_ops_jump_to(frame->func->op_array.opcodes, frame->opline, frame->opline);
}

bool vt_op_follows_finally(const zend_op_array *code, const zend_op *op)
{
    return op > code->opcodes && op[-1].opcode == ZEND_FAST_CALL;
}

bool vt_frame_is_between_instructions(const zend_execute_data *frame)
{
    while (frame && (!frame->func || ((ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR) && !frame->call))) {
        frame = frame->prev_execute_data; /* These are not on the VM stack. */
    }
    if (!frame) {
        return false;
    }
    const zend_execute_data *top = vt_frame_is_user(frame) && frame->call ? frame->call : frame;
    uintptr_t end = (uintptr_t)top + zend_vm_calc_used_stack(ZEND_CALL_NUM_ARGS(top), top->func);
    return (uintptr_t)EG(vm_stack_top) - end < ZEND_CALL_FRAME_SLOT * sizeof(zval);
}

void vt_frame_clear_result(zend_execute_data *frame)
{
    if (!(frame->opline->result_type & (IS_TMP_VAR | IS_VAR))) {
        return;
    }
    zval *result = ZEND_CALL_VAR(frame, frame->opline->result.var);
    if (frame->opline->opcode == ZEND_ROPE_INIT) {
        *(zend_string **)result = ZSTR_EMPTY_ALLOC(); /* The engine releases the first piece. */
    } else if (frame->opline->opcode != ZEND_ROPE_ADD && frame->opline->opcode != ZEND_ADD_ARRAY_ELEMENT &&
               frame->opline->opcode != ZEND_ADD_ARRAY_UNPACK) {
        ZVAL_UNDEF(result);
    }
}
