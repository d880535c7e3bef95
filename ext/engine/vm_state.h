/* The engine's globals of which each coroutine has its own copy: the one place that saves and restores them.
 * For a new PHP release, compare vt_vm_state with zend_fiber_vm_state in Zend/zend_fibers.c. */
#ifndef VOLTAIC_ENGINE_VM_STATE_H
#define VOLTAIC_ENGINE_VM_STATE_H

#include "ext/compat.h"

/* What the engine's own switch keeps too. */
typedef struct vt_vm_state {
    zend_vm_stack vm_stack;
    zval *vm_stack_top;
    size_t vm_stack_page_size;
    zend_execute_data *frame;
    int error_reporting;
    uint32_t jit_trace;
    JMP_BUF *bailout;
#ifdef ZEND_CHECK_STACK_LIMIT
    void *stack_base, *stack_limit;
#endif
} vt_vm_state;

static zend_always_inline vt_vm_state vt_vm_state_save(void)
{
    return (vt_vm_state){
        .vm_stack = EG(vm_stack),
        .vm_stack_top = EG(vm_stack_top),
        .vm_stack_page_size = EG(vm_stack_page_size),
        .frame = EG(current_execute_data),
        .error_reporting = EG(error_reporting),
        .jit_trace = EG(jit_trace_num),
        .bailout = EG(bailout),
#ifdef ZEND_CHECK_STACK_LIMIT
        .stack_base = EG(stack_base),
        .stack_limit = EG(stack_limit),
#endif
    };
}

static zend_always_inline void vt_vm_state_restore(vt_vm_state state)
{
    EG(vm_stack) = state.vm_stack;
    EG(vm_stack_top) = state.vm_stack_top;
    EG(vm_stack_end) = state.vm_stack->end;
    EG(vm_stack_page_size) = state.vm_stack_page_size;
    EG(current_execute_data) = state.frame;
    EG(error_reporting) = state.error_reporting;
    EG(jit_trace_num) = state.jit_trace;
    EG(bailout) = state.bailout;
#ifdef ZEND_CHECK_STACK_LIMIT
    EG(stack_base) = state.stack_base;
    EG(stack_limit) = state.stack_limit;
#endif
}

/* For a FIBER that is about to start, with only its bottom frame. */
static zend_always_inline vt_vm_state vt_vm_state_initial(const zend_fiber *fiber, size_t page_size)
{
    return (vt_vm_state){
        .vm_stack = fiber->vm_stack,
        .vm_stack_top = fiber->vm_stack->top + ZEND_CALL_FRAME_SLOT,
        .vm_stack_page_size = page_size,
        .frame = fiber->stack_bottom,
#ifdef ZEND_CHECK_STACK_LIMIT
        .stack_base = zend_fiber_stack_base(fiber->context.stack),
        .stack_limit = zend_fiber_stack_limit(fiber->context.stack),
#endif
    };
}

/* The error mode, which the engine's switch lets leak: some constructors, such as PDO's and SplFileObject's, turn
 * warnings into exceptions while they run. It is nearly always normal, and then needs no saving. */
static zend_always_inline bool vt_error_mode_is_normal(void)
{
    return EG(error_handling) == EH_NORMAL;
}

static zend_always_inline void vt_error_mode_reset(void)
{
    EG(error_handling) = EH_NORMAL;
}

/* Leaves it normal, for whoever runs next. */
static zend_always_inline zend_error_handling vt_error_mode_take(void)
{
    zend_error_handling mode = {.handling = EG(error_handling), .exception = EG(exception_class)};
    vt_error_mode_reset();
    return mode;
}

static zend_always_inline void vt_error_mode_restore(zend_error_handling mode)
{
    EG(error_handling) = mode.handling;
    EG(exception_class) = mode.exception;
}

#endif
