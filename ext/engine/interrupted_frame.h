/* Questions about a frame that has been interrupted. Only for this directory. */
#ifndef VOLTAIC_ENGINE_INTERRUPTED_FRAME_H
#define VOLTAIC_ENGINE_INTERRUPTED_FRAME_H

#include "ext/engine/call_stack.h"

static inline bool vt_op_is_call(const zend_op *op)
{
    return op->opcode == ZEND_DO_ICALL || op->opcode == ZEND_DO_UCALL || op->opcode == ZEND_DO_FCALL ||
           op->opcode == ZEND_DO_FCALL_BY_NAME;
}

/* The index of the frame's instruction. It is past the end while the frame handles an exception. */
static inline size_t vt_frame_position(const zend_execute_data *frame)
{
    return ((uintptr_t)frame->opline - (uintptr_t)frame->func->op_array.opcodes) / sizeof(zend_op);
}

/* Whether an instruction from FIRST up to END may jump to TARGET. */
bool vt_ops_jump_to(const zend_op *first, const zend_op *end, const zend_op *target);

/* Whether the frame has certainly just returned from a call, and not jumped past one as `?->` does. */
bool vt_frame_follows_call(const zend_execute_data *frame);

/* A finally block returns to an instruction that is still inside its try block, and would be run again from there. */
bool vt_op_follows_finally(const zend_op_array *code, const zend_op *op);

/*
 * zend_call_function() also serves interrupts, in the middle of FRAME's instruction or built-in function. It has not
 * yet taken its own call off the VM stack then.
 */
bool vt_frame_is_between_instructions(const zend_execute_data *frame);

/* The engine frees the result of the instruction that throws, and that has not been written. */
void vt_frame_clear_result(zend_execute_data *frame);

#endif
