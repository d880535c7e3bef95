/* Switching between fibers of any kind, with the same effect as the engine's zend_fiber_switch_context().
 *
 * That function calls Boost.Context, which leaves by a jump. Each switch thus unbalances the processor's stack of
 * return addresses, and every return after it is mispredicted. Ours is inlined, and balanced. Where it
 * cannot be used, every switch goes through the engine's. */
#ifndef VOLTAIC_ENGINE_SWITCH_H
#define VOLTAIC_ENGINE_SWITCH_H

#include "ext/engine/fibers.h"
#include "ext/engine/object.h"
#include "ext/engine/vm_state.h"

#include <zend_observer.h>

/* Whether we call Boost.Context ourselves, and so can run coroutines on our own stacks. Settled at startup. */
#if defined(VOLTAIC_ENGINE_SWITCH) || defined(ZEND_FIBER_UCONTEXT)
#define VT_SWITCHES_DIRECTLY false
#else
#define VT_SWITCHES_DIRECTLY EXPECTED(vt_can_switch_directly)
#endif
extern __attribute__((visibility("hidden"))) bool vt_can_switch_directly;

void vt_switch_startup(void);

/* Boost.Context's transfer_t. */
typedef struct vt_arrival {
    void *handle;
    zend_fiber_transfer *transfer;
} vt_arrival;

/* The engine exports these by accident. Weak, since an update of PHP may hide them from a module that is built. */
extern __attribute__((weak)) void *make_fcontext(void *top, size_t size, void (*entry)(vt_arrival));
extern __attribute__((weak)) vt_arrival jump_fcontext(void *handle, zend_fiber_transfer *transfer);

static zend_always_inline vt_arrival vt_jump(void *handle, zend_fiber_transfer *transfer)
{
#if defined(__x86_64__) && !defined(__AVX512F__) && !defined(__APX_F__)
    vt_arrival from;
    vt_arrival (*jump)(void *, zend_fiber_transfer *) = jump_fcontext;
    /* A call made by hand, clear of the red zone. */
    __asm__ volatile("lea -128(%%rsp), %%rsp\n\t"
                     "lea 1f(%%rip), %%rax\n\t"
                     "push %%rax\n\t"
                     "jmp *%%rcx\n"
                     "1:\tlea 128(%%rsp), %%rsp"
                     : "=a"(from.handle), "=d"(from.transfer), "+D"(handle), "+S"(transfer), "+c"(jump)
                     :
                     : "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "memory", "cc");
    return from;
#else
    return jump_fcontext(handle, transfer);
#endif
}

/* Fills in a message for a switch, taking over VALUE if there is one. */
static zend_always_inline void vt_transfer_init(zend_fiber_transfer *transfer, const zval *value, bool is_exception)
{
    transfer->flags = is_exception ? ZEND_FIBER_TRANSFER_FLAG_ERROR : 0;
    if (value) {
        ZVAL_COPY_VALUE(&transfer->value, value);
    } else {
        ZVAL_NULL(&transfer->value);
    }
}

/* Throws what a switch came back with, or moves it to RESULT, which may be NULL. */
static zend_always_inline void vt_transfer_receive(zend_fiber_transfer *transfer, zval *result)
{
    if (UNEXPECTED(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_ERROR)) {
        zend_throw_exception_internal(Z_OBJ(transfer->value));
    } else if (result) {
        ZVAL_COPY_VALUE(result, &transfer->value);
    } else if (UNEXPECTED(Z_REFCOUNTED(transfer->value))) {
        vt_clear_value(&transfer->value);
    }
}

/* vt_switch() by the engine's function. It also keeps an error mode that is not the normal one. */
ZEND_COLD void vt_switch_through_engine(zend_fiber *fiber, zend_fiber_context *to, zend_fiber_transfer *transfer);

/* Runs FIBER, or {main} for NULL, in its context TO. Returns with the answer in TRANSFER. Each side of a switch puts
 * its own VM state aside, so the other side may be the engine's. */
static zend_always_inline void vt_switch(zend_fiber *fiber, zend_fiber_context *to, zend_fiber_transfer *transfer)
{
    ZEND_ASSERT(to != EG(current_fiber_context) && to->status != ZEND_FIBER_STATUS_DEAD &&
                "Only a new or suspended context can be switched to");
    if (UNEXPECTED(!VT_SWITCHES_DIRECTLY || !vt_error_mode_is_normal())) {
        vt_switch_through_engine(fiber, to, transfer);
        return;
    }
    zend_fiber_context *own = EG(current_fiber_context);
    zend_fiber *active_fiber = EG(active_fiber);
    EG(active_fiber) = fiber;
    zend_observer_fiber_switch_notify(own, to);
    vt_vm_state state = vt_vm_state_save();

    own->status = ZEND_FIBER_STATUS_SUSPENDED;
    to->status = ZEND_FIBER_STATUS_RUNNING;
    transfer->context = own;
    EG(current_fiber_context) = to;
    vt_arrival from = vt_jump(to->handle, transfer);
    zend_fiber_context *other = from.transfer->context;
    other->handle = from.handle;
    transfer->flags = from.transfer->flags;
    ZVAL_COPY_VALUE(&transfer->value, &from.transfer->value);

    EG(active_fiber) = active_fiber;
    vt_vm_state_restore(state);
    vt_error_mode_reset(); /* Fiber::suspend() leaves its caller's in place. */
    if (UNEXPECTED(other->status == ZEND_FIBER_STATUS_DEAD)) {
        zend_fiber_destroy_context(other);
    }
}

/* Fiber::resume(), or start() for a new coroutine. */
static zend_always_inline void vt_fiber_resume(zend_fiber *fiber, zend_fiber_transfer *transfer)
{
    if (EG(active_fiber)) {
        EG(active_fiber)->execute_data = EG(current_execute_data);
    }
    fiber->stack_bottom->prev_execute_data = EG(current_execute_data);
    fiber->caller = EG(current_fiber_context);
    vt_switch(fiber, fiber->previous, transfer);
    if (UNEXPECTED(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_BAILOUT)) {
        EG(active_fiber) = NULL;
        zend_bailout();
    }
}

/* Fiber::suspend() if SUCCESSOR is NULL. Otherwise also resumes SUCCESSOR on behalf of our resumer, in one switch. */
static zend_always_inline void vt_fiber_suspend(zend_fiber *fiber, zend_fiber *successor, zend_fiber_transfer *transfer)
{
    ZEND_ASSERT(fiber == EG(active_fiber) && fiber->caller && "A fiber suspends itself, back to its resumer");
    zend_fiber_context *to = fiber->caller;
    if (successor) {
        successor->stack_bottom->prev_execute_data = fiber->stack_bottom->prev_execute_data;
        successor->caller = to;
        to = successor->previous;
    }
    fiber->stack_bottom->prev_execute_data = NULL;
    fiber->previous = EG(current_fiber_context);
    fiber->caller = NULL;
    fiber->execute_data = EG(current_execute_data);
    vt_switch(successor ? successor : fiber, to, transfer);
}

#endif
