/* vt_interrupt_at_next_point(). */
#include "ext/engine/interrupt_points.h"
#include "ext/engine/interrupted_frame.h"
#include "ext/engine/jit_settings.h"
#include "ext/engine/object.h"

#include <zend_vm.h>

/* Under the JIT, following the code keeps it out of the compiled loop, whose end is the point that is wanted. */
#define LONGEST_JIT_PURSUIT 128

/* A function that returns at once. See call_empty_function(). */
typedef struct empty_function {
    zend_op_array op_array;
    zend_op return_op;
    zval null;
    zend_object_handlers guard_handlers;
} empty_function;

ZEND_TLS empty_function empty;
ZEND_TLS const zend_execute_data *last_frame; /* Where the flag was last set again. Only compared. */
ZEND_TLS const zend_op *last_op;
ZEND_TLS uint32_t pursued;

/* Released by the empty function as it returns to FRAME. */
typedef struct return_guard {
    zend_object std;
    zend_execute_data *frame;
} return_guard;

static void on_return(zend_object *object)
{
    zend_execute_data *frame = ((return_guard *)object)->frame;
    zend_object_std_dtor(object);
    if (frame != EG(current_execute_data)) {
        return; /* After a fatal error. */
    }
    if (EG(exception)) {
        vt_frame_clear_result(frame); /* Another interrupt handler has thrown. */
        return;
    }
    frame->opline--; /* The engine goes on after what it takes for the call. */
    vt_interrupt_soon();
}

static void define_empty_function(void)
{
    empty.op_array = (zend_op_array){
        .type = ZEND_USER_FUNCTION,
        .fn_flags = ZEND_ACC_CALL_VIA_TRAMPOLINE,
        .function_name = ZSTR_EMPTY_ALLOC(),
        .filename = ZSTR_EMPTY_ALLOC(),
        .opcodes = &empty.return_op,
        .last = 1,
        .literals = &empty.null,
        .last_literal = 1,
    };
    ZVAL_NULL(&empty.null);
    empty.return_op = (zend_op){.opcode = ZEND_RETURN, .op1_type = IS_CONST};
    ZEND_PASS_TWO_UPDATE_CONSTANT(&empty.op_array, &empty.return_op, empty.return_op.op1);
    zend_vm_set_opcode_handler(&empty.return_op);
    empty.guard_handlers = std_object_handlers;
    empty.guard_handlers.free_obj = on_return;
}

/*
 * The interpreter looks at the flag again as soon as the handler returns, but not when a function returns. So FRAME
 * is made to call a function that sets the flag on its way out.
 *
 * The JIT can bear that only after a call or a finally block. It may be recording a trace, which it drops on entering a
 * trampoline that has the JIT's data; the function therefore borrows FRAME's.
 */
static bool call_empty_function(zend_execute_data *frame)
{
    if (zend_vm_kind() != ZEND_VM_KIND_HYBRID || !vt_frame_is_between_instructions(frame) ||
        (vt_may_have_jit() && !vt_frame_follows_call(frame) &&
         !vt_op_follows_finally(&frame->func->op_array, frame->opline))) {
        return false;
    }
    if (!empty.op_array.opcodes) {
        define_empty_function();
    }
    memcpy((void *)empty.op_array.reserved, (void *)frame->func->op_array.reserved, sizeof(empty.op_array.reserved));
    return_guard *guard = vt_object_new(sizeof(*guard), zend_standard_class_def, &empty.guard_handlers);
    guard->frame = frame;
    zend_execute_data *call = zend_vm_stack_push_call_frame(ZEND_CALL_NESTED_FUNCTION | ZEND_CALL_RELEASE_THIS,
                                                            (zend_function *)&empty.op_array, 0, guard);
    call->opline = &empty.return_op;
    call->call = NULL;
    call->return_value = NULL;
    call->run_time_cache = NULL;
    call->prev_execute_data = frame;
    EG(current_execute_data) = call;
    return true;
}

bool vt_interrupt_at_next_point(zend_execute_data *frame)
{
    if (EG(exception)) {
        return false;
    }
    if (frame->func == (zend_function *)&empty.op_array) {
        return true;
    }
    if (++pursued % LONGEST_JIT_PURSUIT == 0 && vt_may_have_jit()) {
        last_frame = NULL;
        return false;
    }
    if (vt_frame_is_user(frame) && frame == last_frame && frame->opline == last_op) {
        last_frame = NULL;
        return call_empty_function(frame);
    }
    last_frame = frame;
    last_op = vt_frame_is_user(frame) ? frame->opline : NULL;
    vt_interrupt_soon();
    return true;
}
