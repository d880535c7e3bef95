#include "ext/engine/fiber_frames.h"

#include "ext/engine/interrupted_frame.h"

const zend_function *vt_fiber_stopped_in(const zend_fiber *fiber)
{
    return fiber->execute_data->func;
}

/* A fiber that has resumed another stopped at the frame below that one's stack. */
static zend_execute_data *top_frame(const zend_fiber *fiber)
{
    if (fiber && vt_fiber_is_suspended(fiber)) {
        return fiber->execute_data;
    }
    zend_execute_data *frame = EG(current_execute_data);
    const zend_fiber *above = EG(active_fiber);
    while (above && above != fiber) {
        frame = above->stack_bottom->prev_execute_data;
        above = above->caller && above->caller->kind == zend_ce_fiber ? zend_fiber_from_context(above->caller) : NULL;
    }
    return above == fiber ? frame : NULL;
}

/* FRAME, or the first below it in FIBER, that runs PHP code. */
static const zend_execute_data *user_frame(const zend_execute_data *frame, const zend_fiber *fiber)
{
    for (; frame && !(fiber && frame == fiber->stack_bottom); frame = frame->prev_execute_data) {
        if (vt_frame_is_user(frame)) {
            return frame;
        }
    }
    return NULL;
}

static vt_site definition(const zend_function *function)
{
    return ZEND_USER_CODE(function->type) ? (vt_site){function->op_array.filename, function->op_array.line_start}
                                          : (vt_site){0};
}

vt_site vt_closure_site(zend_object *object)
{
    return object && object->ce == zend_ce_closure ? definition(zend_get_closure_method_def(object)) : (vt_site){0};
}

vt_site vt_fiber_first_function(const zend_fiber *fiber)
{
    vt_site site = {0};
    for (const zend_execute_data *frame = top_frame(fiber); (frame = user_frame(frame, fiber));
         frame = frame->prev_execute_data) {
        site = definition(frame->func);
    }
    return site;
}

void vt_fiber_trace(zend_fiber *fiber, zval *trace)
{
    zend_execute_data *running = EG(current_execute_data);
    zend_execute_data *resumer = fiber ? fiber->stack_bottom->prev_execute_data : NULL;
    EG(current_execute_data) = top_frame(fiber);
    if (fiber) {
        fiber->stack_bottom->prev_execute_data = NULL;
    }
    vt_trace_capture(trace);
    if (fiber) {
        fiber->stack_bottom->prev_execute_data = resumer;
    }
    EG(current_execute_data) = running;
}

static bool may_call_builtin(const zend_op *op)
{
    return vt_op_is_call(op) && op->opcode != ZEND_DO_UCALL;
}

vt_site vt_interrupted_site(bool is_late)
{
    const zend_execute_data *frame = user_frame(EG(current_execute_data), EG(active_fiber));
    if (!frame) {
        return (vt_site){0};
    }
    const zend_op_array *code = &frame->func->op_array;
    const zend_op *op = frame->opline;
    if (vt_frame_position(frame) >= code->last) {
        return definition(frame->func); /* It is unwinding. */
    }
    /* The engine looks for interrupts after a jump and after a call, when it has moved on to the next instruction. */
    if (frame == EG(current_execute_data) && op > code->opcodes && may_call_builtin(op - 1) &&
        (is_late || !vt_ops_jump_to(code->opcodes, code->opcodes + code->last, op))) {
        op--;
    }
    return (vt_site){code->filename, op->lineno};
}
