/* What code outside the engine layer may know about any Fiber, ours or a user's. */
#ifndef VOLTAIC_ENGINE_FIBERS_H
#define VOLTAIC_ENGINE_FIBERS_H

#include "ext/compat.h"

static zend_always_inline bool vt_fiber_is_suspended(const zend_fiber *fiber)
{
    return fiber->context.status == ZEND_FIBER_STATUS_SUSPENDED && !fiber->caller;
}

static zend_always_inline bool vt_fiber_is_new(const zend_fiber *fiber)
{
    return fiber->context.status == ZEND_FIBER_STATUS_INIT;
}

static zend_always_inline bool vt_fiber_has_ended(const zend_fiber *fiber)
{
    return fiber->context.status == ZEND_FIBER_STATUS_DEAD;
}

/* Whether the engine is unwinding it, to destroy it. */
static zend_always_inline bool vt_fiber_is_closing(const zend_fiber *fiber)
{
    return fiber->flags & ZEND_FIBER_FLAG_DESTROYED;
}

/* Whether it has started and not ended. */
static zend_always_inline bool vt_fiber_is_live(const zend_fiber *fiber)
{
    return !vt_fiber_is_new(fiber) && !vt_fiber_has_ended(fiber);
}

/* Whether the running code may be suspended. */
static zend_always_inline bool vt_fibers_can_switch(void)
{
    return !zend_fiber_switch_blocked() && !(EG(active_fiber) && vt_fiber_is_closing(EG(active_fiber)));
}

/* A place that the collector counts as FIBER's, and that the engine reads only once the fiber has ended: where it keeps
 * its return value. */
static zend_always_inline zval *vt_fiber_spare_slot(zend_fiber *fiber)
{
    return &fiber->result;
}

/* True from the end of the main script, so in shutdown functions too. */
static zend_always_inline bool vt_script_has_ended(void)
{
    return EG(flags) & EG_FLAGS_IN_SHUTDOWN;
}

/* True once the script's last objects are being destroyed, after which no job will run. */
static zend_always_inline bool vt_request_is_ending(void)
{
    return EG(flags) & EG_FLAGS_OBJECT_STORE_NO_REUSE;
}

/* Runs DESTROY as OBJECT's dtor_obj. Before PHP 8.4 the engine forbids switching fibers in any destructor, though only
 * the cycle collector cannot bear it: this allows it unless the collector is the caller, when OBJECT has other
 * references. */
static inline void vt_destroy_with_switching(zend_object *object, void (*destroy)(zend_object *object))
{
    bool unblock =
        PHP_VERSION_ID < 80400 && zend_fiber_switch_blocked() && (GC_REFCOUNT(object) == 1 || vt_request_is_ending());
    if (unblock) {
        zend_fiber_switch_unblock();
    }
    destroy(object);
    if (unblock) {
        zend_fiber_switch_block();
    }
}

#endif
