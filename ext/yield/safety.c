#include "ext/yield/safety.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/fibers.h"
#include "ext/engine/hooks.h"
#include "ext/revolt/scheduler.h"
#include "ext/yield/scope.h"
#include "ext/yield/turns.h"

#define MAX_BUFFER_LEVELS 32

/* Who opened the output buffer at each level. An entry outlives its buffer, and both pointers are only compared. */
ZEND_TLS struct {
    const php_output_handler *handler;
    const zend_fiber *fiber;
} buffer_owners[MAX_BUFFER_LEVELS];

static zif_handler next_ob_start;

static ZEND_NAMED_FUNCTION(ob_start_hook)
{
    next_ob_start(execute_data, return_value);
    if (Z_TYPE_P(return_value) == IS_TRUE && OG(active) && OG(active)->level < MAX_BUFFER_LEVELS) {
        buffer_owners[OG(active)->level].handler = OG(active);
        buffer_owners[OG(active)->level].fiber = EG(active_fiber);
    }
}

static bool has_own_output_buffer(void)
{
    int levels = OG(active) ? zend_stack_count(&OG(handlers)) : 0;
    php_output_handler *const *handlers = zend_stack_base(&OG(handlers));
    for (int level = 0; level < levels; level++) {
        if (level == MAX_BUFFER_LEVELS ||
            (buffer_owners[level].handler == handlers[level] && buffer_owners[level].fiber == EG(active_fiber))) {
            return true;
        }
    }
    return false;
}

static bool is_guarded(const zend_execute_data *frame)
{
    const vt_blocking_call *innermost = vt_caller_find(EG(active_fiber))->call;
    for (const vt_blocking_call *call = innermost; call; call = call->outer) {
        if (call->frame == frame) {
            return call == innermost || !((call->flags & VT_CALL_NEVER_YIELDS) || call->abort.exception);
        }
    }
    return false;
}

static bool is_driver_native(void)
{
    return Z_TYPE_P(vt_driver_slot) != IS_OBJECT || vt_peek_native_driver();
}

const char *vt_why_not_switch(const vt_blocking_call *call)
{
    zend_fiber *fiber = EG(active_fiber);
    if (CG(unclean_shutdown) || (!fiber && vt_script_has_ended())) {
        return "while PHP shuts down";
    }
    if (!vt_wait_can_park() || EG(exception) || call->caller->waiter) {
        return "in a destructor, or wherever else PHP cannot switch fibers";
    }
    if (!is_driver_native()) {
        return "on another event loop driver";
    }
    if (fiber && !vt_as_runner(fiber) && !vt_scope_current(call->caller).yields) {
        return "in a Fiber that the event loop did not start";
    }
    return NULL;
}

const char *vt_why_not_park(const vt_blocking_call *call)
{
    if (vt_scope_current(call->caller).is_atomic) {
        return "inside Voltaic\\blocking()";
    }
    if (vt_turns_forbid_yielding(call->caller)) {
        return "inside a transaction of a database layer";
    }
    const char *obstacle = vt_why_not_switch(call);
    if (obstacle) {
        return obstacle;
    }
    if (has_own_output_buffer()) {
        return "while this coroutine has an output buffer open";
    }
    if (!vt_call_stack_is_reentrant(is_guarded)) {
        return "in an include, an autoloader, an error handler, __get() or a built-in function's callback";
    }
    return NULL;
}

void vt_safety_startup(void)
{
    next_ob_start = vt_function_hook(CG(function_table), "ob_start", ob_start_hook);
}
