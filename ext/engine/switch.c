#include "ext/engine/switch.h"

bool vt_can_switch_directly;

/* A context then needs a shadow stack of its own, which only the engine knows how to give to Boost.Context. Both
 * instructions do nothing on a processor that lacks the feature. */
static bool has_shadow_stack(void)
{
#if defined(__x86_64__)
    uint64_t pointer = 0;
    __asm__ volatile("rdsspq %0" : "+r"(pointer));
    return pointer != 0;
#elif defined(__aarch64__)
    register uint64_t disabled __asm__("x16") = 1;
    __asm__ volatile("hint #40" : "+r"(disabled)); /* CHKFEAT clears the bit for guarded control stacks. */
    return !disabled;
#else
    return false;
#endif
}

void vt_switch_startup(void)
{
    vt_can_switch_directly = make_fcontext && jump_fcontext && !has_shadow_stack();
}

void vt_switch_through_engine(zend_fiber *fiber, zend_fiber_context *to, zend_fiber_transfer *transfer)
{
    zend_fiber *active_fiber = EG(active_fiber);
    zend_error_handling error_mode = vt_error_mode_take();
    EG(active_fiber) = fiber;
    transfer->context = to;
    zend_fiber_switch_context(transfer);
    EG(active_fiber) = active_fiber;
    vt_error_mode_restore(error_mode);
}
