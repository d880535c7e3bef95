/*
 * Where running PHP code can be made to throw. The engine looks at its interrupt flag after a jump, after a call of a
 * built-in function and as a function starts. FRAME is what it then passes to zend_interrupt_function.
 */
#ifndef VOLTAIC_ENGINE_INTERRUPT_POINTS_H
#define VOLTAIC_ENGINE_INTERRUPT_POINTS_H

#include "ext/compat.h"

/* From worst to best. */
typedef enum vt_interrupt_point {
    VT_POINT_IMPOSSIBLE, /* The engine could not unwind from here. */
    VT_POINT_LOSSY,      /* Right after a call, whose result would be dropped as if the call had thrown. */
    VT_POINT_POOR,       /* A function's start, a branch, or the middle of a built-in function. */
    VT_POINT_FAIR,       /* Between statements, but within a loop's round or a caller's expression. */
    VT_POINT_GOOD,       /* Between two rounds of a loop, or between statements outside any loop. */
} vt_interrupt_point;

/* No exception may be pending. */
vt_interrupt_point vt_interrupt_point_at(const zend_execute_data *frame);

/* Whether FRAME, or one of its callers, is a destructor or is in a finally block. FRAME may be NULL. */
bool vt_frame_is_cleaning_up(const zend_execute_data *frame);

/* The same for a fiber that is suspended. */
bool vt_fiber_is_cleaning_up(const zend_fiber *fiber);

/* Comes right before the throw, at any point that is not impossible. It may run a few more instructions, so that FRAME
 * has returned or an exception is pending. */
void vt_interrupt_prepare_throw(zend_execute_data *frame);

/*
 * The last step of zend_interrupt_function: has it called again at the very next point. Where that cannot be done it
 * returns false, and another thread must set the flag.
 */
bool vt_interrupt_at_next_point(zend_execute_data *frame);

/* Outside zend_interrupt_function: has it called at the next point. */
static inline void vt_interrupt_soon(void)
{
    zend_atomic_bool_store_ex(&EG(vm_interrupt), true);
}

/* Set to have the next vt_interrupt_before_effect() call zend_interrupt_function, though the flag is not set. */
extern TSRM_TLS bool vt_interrupt_at_next_effect;

void vt_interrupt_before_effect_slowly(void);

/*
 * For a built-in function that is about to do what cannot be undone, such as taking an item from a channel: offers
 * this as a good point. Returns false with an exception.
 */
static zend_always_inline bool vt_interrupt_before_effect(void)
{
    if (UNEXPECTED(zend_atomic_bool_load_ex(&EG(vm_interrupt)) || vt_interrupt_at_next_effect)) {
        vt_interrupt_before_effect_slowly();
        return !EG(exception);
    }
    return true;
}

#endif
