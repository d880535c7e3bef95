#include "ext/engine/interrupt_points.h"

#include "ext/engine/hooks.h"
#include "ext/engine/object.h"

#include <zend_vm.h>

/* How many callers are searched for a loop or an unfinished expression. */
#define SEARCHED_CALLERS 64

/* Under the JIT, following the code keeps it out of the compiled loop, whose end is the point that is wanted. */
#define LONGEST_JIT_PURSUIT 16

/* A function that returns at once. See call_empty_function(). */
typedef struct empty_function {
    zend_op_array op_array;
    zend_op return_op;
    zval null;
    zend_object_handlers guard_handlers;
} empty_function;

ZEND_TLS empty_function empty;
ZEND_TLS const zend_execute_data *frame_before_effect;
ZEND_TLS const zend_execute_data *last_frame; /* Where the flag was last set again. Only compared. */
ZEND_TLS const zend_op *last_op;
ZEND_TLS uint32_t pursued;

static bool is_user(const zend_execute_data *frame)
{
    return frame && frame->func && ZEND_USER_CODE(frame->func->type);
}

static bool is_call(const zend_op *op)
{
    return op->opcode == ZEND_DO_ICALL || op->opcode == ZEND_DO_UCALL || op->opcode == ZEND_DO_FCALL ||
           op->opcode == ZEND_DO_FCALL_BY_NAME;
}

/* The index of the frame's instruction. It is past the end while the frame handles an exception. */
static size_t position_of(const zend_execute_data *frame)
{
    return ((uintptr_t)frame->opline - (uintptr_t)frame->func->op_array.opcodes) / sizeof(zend_op);
}

bool vt_frame_is_cleaning_up(const zend_execute_data *frame)
{
    for (; frame; frame = frame->prev_execute_data) {
        if (!is_user(frame)) {
            continue;
        }
        const zend_op_array *code = &frame->func->op_array;
        if (code->scope && code->function_name &&
            zend_string_equals_literal_ci(code->function_name, ZEND_DESTRUCTOR_FUNC_NAME)) {
            return true;
        }
        size_t position = position_of(frame);
        for (size_t i = 0; i < (size_t)code->last_try_catch; i++) {
            const zend_try_catch_element *block = &code->try_catch_array[i];
            if (block->finally_op && position >= block->finally_op && position <= block->finally_end) {
                return true;
            }
        }
    }
    return false;
}

bool vt_fiber_is_cleaning_up(const zend_fiber *fiber)
{
    return vt_frame_is_cleaning_up(fiber->execute_data);
}

static bool may_have_jit(void)
{
    const char *mode = zend_ini_string_ex(ZEND_STRL("opcache.jit"), false, NULL);
    return mode && strcasecmp(mode, "disable") != 0 && zend_ini_long(ZEND_STRL("opcache.jit_buffer_size"), false) > 0;
}

static bool is_jump_target(const zend_op_array *code, const zend_op *target)
{
    for (const zend_op *op = code->opcodes; op < target; op++) {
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

/* Whether the frame has certainly just returned from a call, and not jumped past one as `?->` does. */
static bool follows_call(const zend_execute_data *frame)
{
    return position_of(frame) > 0 && is_call(frame->opline - 1) &&
           !is_jump_target(&frame->func->op_array, frame->opline);
}

/* NULL unless OP is one of the jumps that loops are made of. */
static const zend_op *jump_target(const zend_op *op)
{
    if (op->opcode == ZEND_JMP) {
        return OP_JMP_ADDR(op, op->op1);
    }
    return op->opcode == ZEND_JMPZ || op->opcode == ZEND_JMPNZ ? OP_JMP_ADDR(op, op->op2) : NULL;
}

/* The first jump from FROM or later back to an instruction between FIRST and LAST, or NULL. */
static const zend_op *find_jump_back(const zend_op_array *code, const zend_op *from, const zend_op *first,
                                     const zend_op *last)
{
    for (const zend_op *op = from; op < code->opcodes + code->last; op++) {
        const zend_op *target = jump_target(op);
        if (target && target >= first && target <= last) {
            return op;
        }
    }
    return NULL;
}

/* A while or for loop is a jump to its condition, its body, and then the condition, which jumps back to the body. */
static const zend_op *condition_of_body(const zend_op_array *code, const zend_op *body)
{
    const zend_op *condition = body > code->opcodes && body[-1].opcode == ZEND_JMP ? jump_target(body - 1) : NULL;
    return condition && condition >= body && find_jump_back(code, condition, body, body) ? condition : NULL;
}

/* The interpreter stops at a loop's body, and the JIT at its condition. */
static vt_interrupt_point rate_loop_start(const zend_op_array *code, const zend_op *op)
{
    const zend_op *jump = find_jump_back(code, op, op, op);
    if (jump) {
        /* The body has yet to use what the condition fetched. */
        for (const zend_op *test = condition_of_body(code, op); test && test != op && test < jump; test++) {
            if (is_call(test)) {
                return VT_POINT_FAIR;
            }
        }
        return VT_POINT_GOOD;
    }
    for (const zend_op *entry = code->opcodes; entry < op; entry++) {
        if (entry->opcode == ZEND_JMP && jump_target(entry) == op && condition_of_body(code, entry + 1)) {
            return VT_POINT_GOOD;
        }
    }
    return VT_POINT_IMPOSSIBLE;
}

/* Whether a value that the frame has computed is waiting for an instruction from POSITION on. */
static bool has_unused_value(const zend_execute_data *frame, size_t position)
{
    const zend_op_array *code = &frame->func->op_array;
    for (size_t i = 0; i < (size_t)code->last_live_range; i++) {
        const zend_live_range *range = &code->live_range[i];
        uint32_t kind = range->var & ZEND_LIVE_MASK;
        /* A switch's subject ends in ZEND_FREE, and a string's range includes the instruction that begins it. */
        if (position >= range->start + (kind == ZEND_LIVE_ROPE) && position < range->end && kind != ZEND_LIVE_LOOP &&
            kind != ZEND_LIVE_SILENCE && code->opcodes[range->end].opcode != ZEND_FREE) {
            return true;
        }
    }
    return frame->call != NULL;
}

static bool reads_temporary(const zend_op *op)
{
    bool iterates = op->opcode == ZEND_FE_FETCH_R || op->opcode == ZEND_FE_FETCH_RW;
    return !iterates && ((op->op1_type | op->op2_type) & (IS_TMP_VAR | IS_VAR));
}

/* A finally block returns to an instruction that is still inside its try block, and would be run again from there. */
static bool follows_finally(const zend_op_array *code, const zend_op *op)
{
    return op > code->opcodes && op[-1].opcode == ZEND_FAST_CALL;
}

/* The engine unwinds as if NEXT had begun: it would leak that instruction's operands, and free unsent arguments. */
static bool starts_statement(const zend_execute_data *frame, const zend_op *next)
{
    const zend_op_array *code = &frame->func->op_array;
    bool has_data = next + 1 < code->opcodes + code->last && next[1].opcode == ZEND_OP_DATA;
    return !follows_finally(code, next) && !reads_temporary(next) && !(has_data && reads_temporary(next + 1)) &&
           next->opcode != ZEND_CATCH && next->opcode != ZEND_RETURN && next->opcode != ZEND_FAST_CALL &&
           next->opcode != ZEND_ADD_ARRAY_ELEMENT && next->opcode != ZEND_ADD_ARRAY_UNPACK &&
           !has_unused_value(frame, (size_t)(next - code->opcodes));
}

static bool is_in_loop(const zend_execute_data *frame)
{
    const zend_op_array *code = &frame->func->op_array;
    return position_of(frame) < code->last && find_jump_back(code, frame->opline, code->opcodes, frame->opline);
}

/* How good a point between two of FRAME's statements is for its callers. */
static vt_interrupt_point rate_callers(const zend_execute_data *frame, bool mind_loops)
{
    for (int depth = 0; depth < SEARCHED_CALLERS && (frame = frame->prev_execute_data); depth++) {
        if (is_user(frame) && (has_unused_value(frame, position_of(frame)) || (mind_loops && is_in_loop(frame)))) {
            return VT_POINT_FAIR;
        }
    }
    return VT_POINT_GOOD;
}

static vt_interrupt_point rate_after_call(const zend_execute_data *frame, const zend_op *call)
{
    if (call->result_type != IS_UNUSED || !starts_statement(frame, call + 1)) {
        return VT_POINT_LOSSY;
    }
    return is_in_loop(frame) ? VT_POINT_FAIR : rate_callers(frame, true);
}

/*
 * zend_call_function() also serves interrupts, in the middle of FRAME's instruction or built-in function. It has not
 * yet taken its own call off the VM stack then.
 */
static bool is_between_instructions(const zend_execute_data *frame)
{
    while (frame && (!frame->func || ((ZEND_CALL_INFO(frame) & ZEND_CALL_GENERATOR) && !frame->call))) {
        frame = frame->prev_execute_data; /* These are not on the VM stack. */
    }
    if (!frame) {
        return false;
    }
    const zend_execute_data *top = is_user(frame) && frame->call ? frame->call : frame;
    uintptr_t end = (uintptr_t)top + zend_vm_calc_used_stack(ZEND_CALL_NUM_ARGS(top), top->func);
    return (uintptr_t)EG(vm_stack_top) - end < ZEND_CALL_FRAME_SLOT * sizeof(zval);
}

/* From PHP 8.4, the interrupt that follows a built-in function comes while that still has its frame. */
static vt_interrupt_point rate_built_in(const zend_execute_data *frame)
{
    const zend_execute_data *caller = frame->prev_execute_data;
    if (frame == frame_before_effect) {
        return rate_callers(frame, false);
    }
    if (!frame->func || !is_between_instructions(frame)) {
        return VT_POINT_POOR;
    }
    return is_user(caller) && is_call(caller->opline) ? rate_after_call(caller, caller->opline) : VT_POINT_IMPOSSIBLE;
}

vt_interrupt_point vt_interrupt_point_at(const zend_execute_data *frame)
{
    ZEND_ASSERT(!EG(exception) && "the frame's instruction would be the exception handler");
    if (!is_user(frame)) {
        return rate_built_in(frame);
    }
    const zend_op_array *code = &frame->func->op_array;
    const zend_op *next = frame->opline;
    bool is_statement = starts_statement(frame, next);
    vt_interrupt_point loop_start = is_statement ? rate_loop_start(code, next) : VT_POINT_IMPOSSIBLE;
    if (loop_start != VT_POINT_IMPOSSIBLE) {
        return loop_start == VT_POINT_GOOD ? rate_callers(frame, false) : loop_start;
    }
    if (follows_call(frame)) {
        return is_statement || is_between_instructions(frame) ? rate_after_call(frame, next - 1) : VT_POINT_IMPOSSIBLE;
    }
    /* Compiled code leaves some branches to the interpreter's handlers, and does not expect those to throw. */
    return is_statement && (position_of(frame) <= code->num_args || !may_have_jit()) ? VT_POINT_POOR
                                                                                     : VT_POINT_IMPOSSIBLE;
}

/* The engine frees the result of the instruction that throws, and that has not been written. */
static void clear_result(zend_execute_data *frame)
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

void vt_interrupt_prepare_throw(zend_execute_data *frame)
{
    if (!is_user(frame)) {
        return;
    }
    if (vt_interrupt_point_at(frame) != VT_POINT_LOSSY) {
        clear_result(frame);
    } else if ((--frame->opline)->result_type != IS_UNUSED) {
        vt_clear_value(ZEND_CALL_VAR(frame, frame->opline->result.var));
    }
}

void vt_interrupt_before_effect_slowly(void)
{
    frame_before_effect = EG(current_execute_data);
    vt_poll_interrupt();
    frame_before_effect = NULL;
}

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
        clear_result(frame); /* Another interrupt handler has thrown. */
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
    if (zend_vm_kind() != ZEND_VM_KIND_HYBRID || !is_between_instructions(frame) ||
        (may_have_jit() && !follows_call(frame) && !follows_finally(&frame->func->op_array, frame->opline))) {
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
    if (++pursued % LONGEST_JIT_PURSUIT == 0 && may_have_jit()) {
        last_frame = NULL;
        return false;
    }
    if (is_user(frame) && frame == last_frame && frame->opline == last_op) {
        last_frame = NULL;
        return call_empty_function(frame);
    }
    last_frame = frame;
    last_op = is_user(frame) ? frame->opline : NULL;
    vt_interrupt_soon();
    return true;
}
