/* Real Fiber objects that run C code on our pooled stacks, and switching between fibers of any kind. */
#ifndef VOLTAIC_ENGINE_COROUTINE_H
#define VOLTAIC_ENGINE_COROUTINE_H

#include "ext/engine/stacks.h"

typedef struct vt_coroutine {
    zend_fiber fiber;
    /* An exception that it leaves goes to whoever resumed the fiber last. */
    void (*body)(struct vt_coroutine *coroutine);
    vt_stack *stack; /* NULL once it has ended. */
} vt_coroutine;

extern zend_class_entry *vt_fiber_error_class;

/* The engine's handlers for Fiber, to build on. */
const zend_object_handlers *vt_fiber_handlers(void);

/* A zeroed object of SIZE bytes that starts with a coroutine, or NULL after an exception. Its free_obj must call
 * vt_coroutine_free(). */
void *vt_coroutine_new(size_t size, const zend_object_handlers *handlers, void (*body)(vt_coroutine *));
void vt_coroutine_free(vt_coroutine *coroutine);

/* How many hold a stack. */
size_t vt_coroutines_live(void);

/* Gives the running fiber the error_reporting level that a new one would have, and returns it. */
int vt_task_begin(void);

/* error_reporting() also sets the level for new fibers. This undoes that, as the task that called it ends. */
void vt_task_forget_level(int level_at_begin);

/* Throws the engine's FiberError, and returns false, where it forbids the running code to be suspended. */
bool vt_fiber_may_switch(void);

static zend_always_inline bool vt_fiber_is_suspended(const zend_fiber *fiber)
{
    return fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED && !fiber->caller;
}

/* A message for one of the switches below. It takes over VALUE, if there is one. */
static zend_always_inline zend_fiber_transfer vt_transfer(zval *value, bool is_exception)
{
    zend_fiber_transfer transfer = {.flags = is_exception ? ZEND_FIBER_TRANSFER_FLAG_ERROR : 0};
    if (value) {
        ZVAL_COPY_VALUE(&transfer.value, value);
        ZVAL_UNDEF(value);
    } else {
        ZVAL_NULL(&transfer.value);
    }
    return transfer;
}

/* Throws what a switch came back with, or moves it to RESULT, which may be NULL. */
static zend_always_inline void vt_transfer_receive(zend_fiber_transfer *transfer, zval *result)
{
    if (UNEXPECTED(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_ERROR)) {
        zend_throw_exception_internal(Z_OBJ(transfer->value));
    } else if (result) {
        ZVAL_COPY_VALUE(result, &transfer->value);
    } else {
        zval_ptr_dtor(&transfer->value);
    }
}

/* Each sends TRANSFER, and returns with the answer in it. */

/* Fiber::resume(), or start() for a new coroutine. */
static zend_always_inline void vt_fiber_resume(zend_fiber *fiber, zend_fiber_transfer *transfer)
{
    zend_fiber *running = EG(active_fiber);
    if (running) {
        running->execute_data = EG(current_execute_data);
    }
    fiber->stack_bottom->prev_execute_data = EG(current_execute_data);
    fiber->caller = EG(current_fiber_context);
    EG(active_fiber) = fiber;
    transfer->context = fiber->previous;
    zend_fiber_switch_context(transfer);
    if (UNEXPECTED(transfer->flags & ZEND_FIBER_TRANSFER_FLAG_BAILOUT)) {
        EG(active_fiber) = NULL;
        zend_bailout();
    }
    EG(active_fiber) = running;
}

/* Fiber::suspend() if SUCCESSOR is NULL. Otherwise also resumes SUCCESSOR on behalf of our resumer, in one switch. */
static zend_always_inline void vt_fiber_suspend(zend_fiber *fiber, zend_fiber *successor, zend_fiber_transfer *transfer)
{
    transfer->context = fiber->caller;
    if (successor) {
        successor->stack_bottom->prev_execute_data = fiber->stack_bottom->prev_execute_data;
        successor->caller = fiber->caller;
        EG(active_fiber) = successor;
        transfer->context = successor->previous;
    }
    fiber->stack_bottom->prev_execute_data = NULL;
    fiber->previous = EG(current_fiber_context);
    fiber->caller = NULL;
    fiber->execute_data = EG(current_execute_data);
    zend_fiber_switch_context(transfer);
    EG(active_fiber) = fiber;
}

#endif
