#include "ext/engine/interrupt_points.h"

#include "ext/engine/hooks.h"
#include "ext/engine/interrupted_frame.h"
#include "ext/engine/jit_settings.h"
#include "ext/engine/object.h"

#include <zend_vm.h>

/* How many callers are searched for a loop or an unfinished expression. */
#define SEARCHED_CALLERS 64

/* How many instructions are searched for the end of a statement or of a round. */
#define SEARCHED_INSTRUCTIONS 64

TSRM_TLS bool vt_interrupt_at_next_effect;
ZEND_TLS const zend_execute_data *frame_before_effect;

bool vt_frame_is_cleaning_up(const zend_execute_data *frame)
{
    for (; frame; frame = frame->prev_execute_data) {
        if (!vt_frame_is_user(frame)) {
            continue;
        }
        const zend_op_array *code = &frame->func->op_array;
        if (code->scope && code->function_name &&
            zend_string_equals_literal_ci(code->function_name, ZEND_DESTRUCTOR_FUNC_NAME)) {
            return true;
        }
        size_t position = vt_frame_position(frame);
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
            if (vt_op_is_call(test)) {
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

/* The engine unwinds as if NEXT had begun: it would leak that instruction's operands, and free unsent arguments. */
static bool starts_statement(const zend_execute_data *frame, const zend_op *next)
{
    const zend_op_array *code = &frame->func->op_array;
    bool has_data = next + 1 < code->opcodes + code->last && next[1].opcode == ZEND_OP_DATA;
    return !vt_op_follows_finally(code, next) && !reads_temporary(next) && !(has_data && reads_temporary(next + 1)) &&
           next->opcode != ZEND_CATCH && next->opcode != ZEND_RETURN && next->opcode != ZEND_FAST_CALL &&
           next->opcode != ZEND_ADD_ARRAY_ELEMENT && next->opcode != ZEND_ADD_ARRAY_UNPACK &&
           !has_unused_value(frame, (size_t)(next - code->opcodes));
}

static bool is_in_loop(const zend_execute_data *frame)
{
    const zend_op_array *code = &frame->func->op_array;
    return vt_frame_position(frame) < code->last && find_jump_back(code, frame->opline, code->opcodes, frame->opline);
}

/* How good a point between two of FRAME's statements is for its callers. */
static vt_interrupt_point rate_callers(const zend_execute_data *frame, bool mind_loops)
{
    for (int depth = 0; depth < SEARCHED_CALLERS && (frame = frame->prev_execute_data); depth++) {
        if (vt_frame_is_user(frame) &&
            (has_unused_value(frame, vt_frame_position(frame)) || (mind_loops && is_in_loop(frame)))) {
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

/* From PHP 8.4, the interrupt that follows a built-in function comes while that still has its frame. */
static vt_interrupt_point rate_built_in(const zend_execute_data *frame)
{
    const zend_execute_data *caller = frame->prev_execute_data;
    if (frame == frame_before_effect) {
        return rate_callers(frame, false);
    }
    if (!frame->func || !vt_frame_is_between_instructions(frame)) {
        return VT_POINT_POOR;
    }
    return vt_frame_is_user(caller) && vt_op_is_call(caller->opline) ? rate_after_call(caller, caller->opline)
                                                                     : VT_POINT_IMPOSSIBLE;
}

/* Whether OP computes or stores a value, and then goes on to the next instruction of the same frame. */
static bool is_plain(const zend_op *op)
{
    static const uint8_t others[] = {
        ZEND_NOP,
        ZEND_OP_DATA,
        ZEND_FREE,
        ZEND_CAST,
        ZEND_BOOL,
        ZEND_FAST_CONCAT,
        ZEND_ROPE_INIT,
        ZEND_ROPE_ADD,
        ZEND_ROPE_END,
        ZEND_INIT_ARRAY,
        ZEND_FETCH_DIM_R,
        ZEND_FETCH_DIM_W,
        ZEND_TYPE_CHECK,
        ZEND_STRLEN,
        ZEND_COUNT,
        ZEND_END_SILENCE,
        ZEND_ADD_ARRAY_ELEMENT,
        ZEND_VERIFY_RETURN_TYPE,
    };
    return (op->opcode >= ZEND_ADD && op->opcode <= ZEND_POST_DEC) || memchr(others, op->opcode, sizeof(others));
}

/* Whether OP starts a loop's round, or for ANY_STATEMENT a statement. */
static bool is_destination(const zend_execute_data *frame, const zend_op *op, bool any_statement)
{
    return op->opcode != ZEND_OP_DATA && starts_statement(frame, op) &&
           (any_statement || rate_loop_start(&frame->func->op_array, op) == VT_POINT_GOOD);
}

/* Whether every way on from OP leads to a destination through plain instructions, branches and returns to PHP code. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than BUDGET. */
static bool leads_to_destination(const zend_execute_data *frame, const zend_op *op, bool any_statement, int *budget)
{
    while (!is_destination(frame, op, any_statement)) {
        bool branches = op->opcode == ZEND_JMPZ || op->opcode == ZEND_JMPNZ || op->opcode == ZEND_COALESCE ||
                        op->opcode == ZEND_JMP_SET;
        if (--*budget < 0) {
            return false;
        }
        if (op->opcode == ZEND_RETURN && ZEND_CALL_KIND(frame) == ZEND_CALL_NESTED_FUNCTION) {
            frame = frame->prev_execute_data;
            op = frame->opline + 1;
        } else if (op->opcode == ZEND_JMP) {
            op = jump_target(op);
        } else if (branches ? leads_to_destination(frame, OP_JMP_ADDR(op, op->op2), any_statement, budget)
                            : is_plain(op)) {
            op++;
        } else {
            return false;
        }
    }
    return true;
}

/*
 * Traces that the JIT has joined into a loop may look at the flag only after their calls of built-in functions. From
 * there, vt_interrupt_prepare_throw() interprets the few instructions that are left of the round or the statement.
 */
static bool can_interpret_onward(const zend_execute_data *frame, bool any_statement)
{
    int budget = SEARCHED_INSTRUCTIONS;
    return vt_may_have_jit() && zend_vm_kind() == ZEND_VM_KIND_HYBRID && vt_frame_follows_call(frame) &&
           vt_frame_is_between_instructions(frame) &&
           leads_to_destination(frame, frame->opline, any_statement, &budget);
}

static vt_interrupt_point rate_user_code(const zend_execute_data *frame)
{
    const zend_op_array *code = &frame->func->op_array;
    const zend_op *next = frame->opline;
    bool is_statement = starts_statement(frame, next);
    vt_interrupt_point loop_start = is_statement ? rate_loop_start(code, next) : VT_POINT_IMPOSSIBLE;
    if (loop_start != VT_POINT_IMPOSSIBLE) {
        return loop_start == VT_POINT_GOOD ? rate_callers(frame, false) : loop_start;
    }
    if (vt_frame_follows_call(frame)) {
        return is_statement || vt_frame_is_between_instructions(frame) ? rate_after_call(frame, next - 1)
                                                                       : VT_POINT_IMPOSSIBLE;
    }
    /* Compiled code leaves some branches to the interpreter's handlers, and does not expect those to throw. */
    return is_statement && (vt_frame_position(frame) <= code->num_args || !vt_may_have_jit()) ? VT_POINT_POOR
                                                                                              : VT_POINT_IMPOSSIBLE;
}

vt_interrupt_point vt_interrupt_point_at(const zend_execute_data *frame)
{
    ZEND_ASSERT(!EG(exception) && "the frame's instruction would be the exception handler");
    if (!vt_frame_is_user(frame)) {
        return rate_built_in(frame);
    }
    vt_interrupt_point point = rate_user_code(frame);
    if (point != VT_POINT_LOSSY) {
        return point;
    }
    return can_interpret_onward(frame, false)  ? VT_POINT_FAIR
           : can_interpret_onward(frame, true) ? VT_POINT_POOR
                                               : point;
}

void vt_interrupt_prepare_throw(zend_execute_data *frame)
{
    if (!vt_frame_is_user(frame)) {
        return;
    }
    bool ends_round = can_interpret_onward(frame, false);
    if (ends_round || can_interpret_onward(frame, true)) {
        while (!EG(exception) && !is_destination(frame, frame->opline, !ends_round)) {
            zend_vm_call_opcode_handler(frame);
            frame = EG(current_execute_data);
        }
        if (!EG(exception)) {
            vt_frame_clear_result(frame);
        }
    } else if (rate_user_code(frame) != VT_POINT_LOSSY) {
        vt_frame_clear_result(frame);
    } else if ((--frame->opline)->result_type != IS_UNUSED) {
        vt_clear_value(ZEND_CALL_VAR(frame, frame->opline->result.var));
    }
}

void vt_interrupt_before_effect_slowly(void)
{
    vt_interrupt_at_next_effect = false;
    frame_before_effect = EG(current_execute_data);
    vt_interrupt_soon();
    vt_poll_interrupt();
    frame_before_effect = NULL;
}
