/* Real Fiber objects that run C code on our pooled stacks. */
#ifndef VOLTAIC_ENGINE_COROUTINE_H
#define VOLTAIC_ENGINE_COROUTINE_H

#include "ext/engine/switch.h"

typedef struct vt_coroutine {
    zend_fiber fiber;
    /* An exception that it leaves goes to whoever resumed the fiber last. */
    void (*body)(struct vt_coroutine *coroutine);
    size_t stack_size; /* The fiber.stack_size that it was made with. */
} vt_coroutine;

extern zend_class_entry *vt_fiber_error_class;

/* Copies the engine's handlers for Fiber, to build on. Once, during the first request, before all else here. */
void vt_coroutine_handlers_init(zend_object_handlers *handlers);

/* A zeroed object of SIZE bytes that starts with a coroutine, or NULL after an exception. Its free_obj must call
 * vt_coroutine_free(). */
void *vt_coroutine_new(size_t size, const zend_object_handlers *handlers, void (*body)(vt_coroutine *));
void vt_coroutine_free(vt_coroutine *coroutine);

/* The start of a get_gc handler, which adds its own values to this buffer and returns SYMBOLS. */
zend_get_gc_buffer *vt_coroutine_report(vt_coroutine *coroutine, HashTable **symbols);

/* Whether its stack has the size that a new one would get. */
static zend_always_inline bool vt_coroutine_stack_fits(const vt_coroutine *coroutine)
{
    return coroutine->stack_size == (size_t)EG(fiber_stack_size);
}

/* How many hold a stack. */
size_t vt_coroutines_live(void);

/* Gives the running fiber the error_reporting level that a new one would have, and returns it. */
int vt_task_begin(void);

/* error_reporting() also sets the level for new fibers. This undoes that, as the task that called it ends. */
void vt_task_forget_level(int level_at_begin);

/* Throws the engine's FiberError, and returns false, where it forbids the running code to be suspended. */
bool vt_fiber_may_switch(void);

#endif
