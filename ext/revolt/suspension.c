#include "ext/revolt/suspension.h"

#include "ext/engine/collector.h"
#include "ext/engine/exception.h"
#include "ext/engine/fibers.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/activity.h"
#include "ext/revolt/loop.h"
#include "ext/revolt/main_wakeup.h"
#include "ext/revolt/revolt.h"
#include "ext/revolt/scheduler.h"

#include "ext/revolt/suspension_arginfo.h"

zend_class_entry *vt_suspension_class;
static zend_object_handlers handlers;

/* The engine leaks an object that loses its last reference inside its destructor at shutdown. */
ZEND_TLS zend_ptr_stack fibers_destroyed_at_shutdown;

static zend_always_inline zend_object *create(zend_class_entry *class)
{
    vt_suspension *suspension = vt_object_new(sizeof(vt_suspension), class, &handlers);
    suspension->driver = NULL;
    suspension->state = NULL;
    suspension->since = 0;
    vt_list_init(&suspension->fiber_node);
    vt_list_init(&suspension->driver_node);
    suspension->parked_fiber = suspension->error = NULL;
    suspension->pending = suspension->is_main = suspension->is_dead = suspension->pinned = false;
    return &suspension->std;
}

static void free_suspension(zend_object *object)
{
    vt_suspension *suspension = (vt_suspension *)object;
    vt_list_remove(&suspension->fiber_node);
    vt_list_remove(&suspension->driver_node);
    if (suspension->driver && suspension->driver->main_suspension == suspension) {
        suspension->driver->main_suspension = NULL;
    }
    vt_object_free(object);
    vt_clear_object(&suspension->parked_fiber);
    vt_clear_object(&suspension->error);
    vt_clear_object((zend_object **)&suspension->driver);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_suspension *suspension = (vt_suspension *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, suspension->parked_fiber);
    vt_report_object(buffer, suspension->error);
    vt_report_object(buffer, (zend_object *)suspension->driver);
    return vt_report_done(buffer, table, count);
}

static zend_never_inline vt_suspension *add(vt_driver *driver, vt_fiber_state *state, bool for_user)
{
    vt_suspension *suspension = (vt_suspension *)create(vt_suspension_class);
    suspension->driver = driver;
    GC_ADDREF(&driver->std);
    vt_list_append(&driver->suspensions, &suspension->driver_node);
    suspension->state = state;
    if (state) {
        vt_list_append(&state->suspensions, &suspension->fiber_node);
    } else {
        suspension->is_main = true;
        driver->main_suspension = suspension;
    }
    if (!for_user && (!state || state->is_runner)) {
        suspension->pinned = true;
        GC_ADDREF(&suspension->std);
    }
    return suspension;
}

static zend_always_inline vt_suspension *find(const vt_driver *driver, const vt_fiber_state *state)
{
    if (!state) {
        return driver->main_suspension;
    }
    VT_LIST_FOREACH (node, &state->suspensions) {
        vt_suspension *suspension = VT_CONTAINER(node, vt_suspension, fiber_node);
        if (suspension->driver == driver) {
            return suspension;
        }
    }
    return NULL;
}

vt_suspension *vt_suspension_get(vt_driver *driver, bool for_user)
{
    vt_fiber_state *state = EG(active_fiber) ? vt_fiber_state_of(EG(active_fiber), true) : NULL;
    vt_suspension *suspension = find(driver, state);
    if (!suspension) {
        return add(driver, state, for_user);
    }
    if (!suspension->pinned && vt_is_garbage(&suspension->std)) {
        vt_suspension_detach(suspension);
        return add(driver, state, for_user);
    }
    if (for_user && suspension->pinned) {
        suspension->pinned = false;
    } else {
        GC_ADDREF(&suspension->std);
    }
    return suspension;
}

vt_suspension *vt_suspension_pending_in(zend_fiber *fiber)
{
    const vt_driver *driver = vt_peek_native_driver();
    const vt_fiber_state *state = fiber ? vt_fiber_state_of(fiber, false) : NULL;
    vt_suspension *suspension = driver && (state || !fiber) ? find(driver, state) : NULL;
    return suspension && suspension->pending ? suspension : NULL;
}

void vt_suspension_unpin(vt_suspension *suspension)
{
    if (suspension && suspension->pinned) {
        suspension->pinned = false;
        vt_release_object(&suspension->std);
    }
}

void vt_suspension_detach(vt_suspension *suspension)
{
    vt_list_remove(&suspension->fiber_node);
    suspension->state = NULL;
    vt_suspension_unpin(suspension);
}

void vt_suspension_kill_main(vt_driver *driver)
{
    vt_suspension *suspension = driver->main_suspension;
    if (suspension && suspension->pending) {
        suspension->is_dead = true;
        driver->main_suspension = NULL;
        vt_suspension_unpin(suspension);
    }
    if (driver->main_wakeup != VT_WAKEUP_UNCAUGHT) {
        driver->main_wakeup = VT_NO_WAKEUP;
        vt_clear_value(&driver->wakeup_value);
    }
}

void vt_suspensions_orphan(vt_driver *driver)
{
    while (vt_list_shift(&driver->suspensions)) {
    }
    driver->main_suspension = NULL;
}

static void throw_deadlock(const zend_string *explanation)
{
    gc_collect_cycles();
    zend_string *message =
        zend_strpprintf(0,
                        "Event loop terminated without resuming the current suspension (the cause is either a fiber "
                        "deadlock, or an incorrectly unreferenced/canceled watcher):%s",
                        ZSTR_VAL(explanation));
    vt_throw(vt_exception_new(zend_ce_error, message, 0, NULL));
}

static zend_never_inline void suspend_main(vt_suspension *suspension, zval *result)
{
    vt_driver *driver = suspension->driver;
    zend_string *deadlock = NULL;
    suspension->pending = true;
    vt_driver_run(driver, &deadlock);
    if (UNEXPECTED(suspension->pending || EG(exception))) {
        vt_suspension_kill_main(driver);
    }
    if (EXPECTED(!EG(exception) && driver->main_wakeup)) {
        vt_deliver_main_wakeup(driver, result);
    } else if (!EG(exception)) {
        throw_deadlock(deadlock ? deadlock : ZSTR_EMPTY_ALLOC());
    }
    vt_clear_string(&deadlock);
}

/* The fiber woke without resume(): it is being destroyed, or a user has resumed it by hand. */
static zend_never_inline void drop_fiber(vt_suspension *suspension)
{
    zend_object *fiber = suspension->parked_fiber;
    suspension->parked_fiber = NULL;
    if (vt_request_is_ending()) {
        zend_ptr_stack_push(&fibers_destroyed_at_shutdown, fiber);
    } else {
        ZEND_ASSERT(GC_REFCOUNT(fiber) > 1 && "Whoever woke the fiber holds another reference");
        GC_DELREF(fiber);
    }
}

static zend_never_inline void refuse_suspend(const vt_suspension *suspension)
{
    zend_throw_error(NULL, "%s",
                     suspension->is_dead
                         ? "Suspension cannot be suspended after an uncaught exception is thrown from the event loop"
                     : suspension->pending ? "Must call resume() or throw() before calling suspend() again"
                                           : "Must not call suspend() from another fiber");
}

void vt_suspension_suspend(vt_suspension *suspension, zval *result)
{
    zend_fiber *fiber = EG(active_fiber);
    if (UNEXPECTED(suspension->pending || suspension->is_dead ||
                   (fiber ? !suspension->state || suspension->state->fiber != fiber : !suspension->is_main))) {
        refuse_suspend(suspension);
        return;
    }
    vt_clear_object(&suspension->error);
    if (UNEXPECTED(!vt_fiber_may_switch())) {
        suspension->error = vt_retain(EG(exception));
        return;
    }
    vt_turn_end();
    if (suspension->since) {
        suspension->since = 0;
        vt_list_remove(&suspension->driver_node);
        vt_list_append(&suspension->driver->suspensions, &suspension->driver_node);
    }
    if (!fiber) {
        suspend_main(suspension, result);
        return;
    }

    ZEND_ASSERT(!suspension->parked_fiber && "Only a pending suspension owns its fiber");
    suspension->pending = true;
    suspension->parked_fiber = vt_retain(&fiber->std);
    uint64_t owner = UNEXPECTED(vt_job_owners) ? vt_job_owners->current() : 0;
    vt_park(fiber, result);
    if (UNEXPECTED(vt_job_owners)) {
        vt_job_owners->restore(owner);
    }
    if (UNEXPECTED(suspension->parked_fiber)) {
        drop_fiber(suspension);
    }
}

/* For a fiber that has woken without resume(), and that the suspension therefore no longer owns. Takes over MESSAGE. */
static zend_never_inline void resume_unparked(vt_suspension *suspension, zval message)
{
    zend_object *fiber = suspension->state ? &suspension->state->fiber->std : NULL;
    if (fiber && !vt_is_garbage(fiber)) {
        vt_microtasks_add(&suspension->driver->microtasks, &vt_resume_job, vt_retain(fiber), &message);
    } else {
        vt_clear_value(&message);
    }
}

void vt_suspension_resume(vt_suspension *suspension, zval *value, bool is_exception)
{
    if (UNEXPECTED(suspension->is_dead)) {
        return;
    }
    if (UNEXPECTED(!suspension->pending)) {
        if (suspension->error) {
            vt_throw(vt_retain(suspension->error));
        } else {
            zend_throw_error(NULL, "Must call suspend() before calling %s()", is_exception ? "throw" : "resume");
        }
        return;
    }
    suspension->pending = false;

    zend_object *fiber = suspension->parked_fiber;
    suspension->parked_fiber = NULL;
    zval message;
    ZVAL_COPY(&message, value);
    Z_EXTRA(message) = is_exception;
    if (EXPECTED(fiber)) {
        vt_microtasks_add(&suspension->driver->microtasks, &vt_resume_job, fiber, &message);
    } else if (suspension->is_main) {
        vt_wake_main(suspension->driver, is_exception ? VT_WAKEUP_THROW : VT_WAKEUP_RESUME, &message);
    } else {
        resume_unparked(suspension, message);
    }
}

ZEND_METHOD(Voltaic_Internal_Suspension, resume)
{
    zval *value = &EG(uninitialized_zval);
    VT_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_ZVAL(value)
    ZEND_PARSE_PARAMETERS_END();
    vt_suspension_resume(VT_THIS, value, false);
}

ZEND_METHOD(Voltaic_Internal_Suspension, suspend)
{
    VT_NO_PARAMETERS();
    if (EXPECTED(vt_prepare_to_park())) {
        vt_suspension_suspend(VT_THIS, return_value);
    }
}

ZEND_METHOD(Voltaic_Internal_Suspension, throw)
{
    zval *exception;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJECT_OF_CLASS(exception, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    vt_suspension_resume(VT_THIS, exception, true);
}

void vt_suspensions_deactivate(void)
{
    while (fibers_destroyed_at_shutdown.top) {
        vt_release_object(zend_ptr_stack_pop(&fibers_destroyed_at_shutdown));
    }
    zend_ptr_stack_destroy(&fibers_destroyed_at_shutdown);
    zend_ptr_stack_init(&fibers_destroyed_at_shutdown);
}

void vt_suspension_startup(void)
{
    vt_suspension_class = register_class_Voltaic_Internal_Suspension(vt_suspension_interface);
    vt_class_init(vt_suspension_class, &handlers, create, free_suspension, get_gc);
    vt_forbid_construction(&handlers);
}
