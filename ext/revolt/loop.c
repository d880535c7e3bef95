/* The one place that chooses between calling our driver in C and calling another's methods. */
#include "ext/revolt/loop.h"

#include "ext/engine/call.h"
#include "ext/revolt/callback.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/suspension.h"
#include "ext/revolt/watchers.h"

void vt_queue_slowly(const vt_job_type *type, zend_object *subject, zval value)
{
    vt_job job = {type, subject, value};
    zend_object *driver = vt_find_driver();
    if (!driver) {
        vt_job_release(&job);
        return;
    }
    if (vt_as_native(driver)) {
        vt_microtasks_add(&vt_as_native(driver)->microtasks, type, subject, &value);
        return;
    }

    zval arguments[2];
    ZVAL_UNDEF(&arguments[1]);
    if (type == &vt_call_job && Z_EXTRA(job.value) == VT_ARGUMENTS_INLINE) {
        ZVAL_OBJ(&arguments[0], subject);
        arguments[1] = job.value;
    } else {
        vt_job_closure_once(&arguments[0], &job);
    }
    vt_call_method(driver, "queue", arguments, Z_ISUNDEF(arguments[1]) ? 1 : 2, NULL);
    vt_clear_value(&arguments[0]);
    vt_clear_value(&arguments[1]);
}

static zend_always_inline bool name_watcher(vt_watch *watch, zend_object *driver, const vt_watcher *watcher)
{
    *watch = watcher ? (vt_watch){.driver = vt_retain(driver), .number = watcher->entry.number} : (vt_watch){0};
    return watcher != NULL;
}

/* DRIVER is NULL if there is none to be had. */
static zend_never_inline bool watch_through(vt_watch *watch, zend_object *driver, const char *method, zval *first,
                                            const vt_job_type *type, zend_object *subject)
{
    *watch = (vt_watch){0};
    if (!driver) {
        return false;
    }
    zval arguments[2] = {*first}, id;
    if (type) {
        vt_job_closure(&arguments[1], type, subject);
    } else {
        ZVAL_OBJ_COPY(&arguments[1], subject);
    }
    GC_ADDREF(driver);
    bool made = vt_call_method(driver, method, arguments, 2, &id);
    if (made) {
        *watch = (vt_watch){.driver = vt_retain(driver), .id = Z_STR(id)};
    }
    vt_clear_value(&arguments[1]);
    vt_release_object(driver);
    return made;
}

bool vt_watch_timer(vt_watch *watch, double seconds, bool repeat, const vt_job_type *type, zend_object *subject)
{
    zend_object *driver = vt_current_driver();
    if (EXPECTED(driver && vt_as_native(driver))) {
        vt_watcher_kind kind = repeat ? VT_REPEAT : VT_DELAY;
        return name_watcher(watch, driver, vt_watcher_timer((vt_driver *)driver, kind, seconds, type, subject));
    }
    zval first;
    ZVAL_DOUBLE(&first, seconds);
    return watch_through(watch, driver, repeat ? "repeat" : "delay", &first, type, subject);
}

bool vt_watch_stream(vt_watch *watch, zval *stream, vt_direction direction, const vt_job_type *type,
                     zend_object *subject)
{
    zend_object *driver = vt_current_driver();
    if (driver && vt_as_native(driver)) {
        vt_watcher_kind kind = direction == VT_READ ? VT_READABLE : VT_WRITABLE;
        return name_watcher(watch, driver, vt_watcher_stream((vt_driver *)driver, kind, stream, type, subject));
    }
    return watch_through(watch, driver, direction == VT_READ ? "onReadable" : "onWritable", stream, type, subject);
}

bool vt_watch_signal(vt_watch *watch, zend_long signal, const vt_job_type *type, zend_object *subject)
{
    zend_object *driver = vt_current_driver();
    if (driver && vt_as_native(driver)) {
        return name_watcher(watch, driver, vt_watcher_signal((vt_driver *)driver, signal, type, subject));
    }
    zval first;
    ZVAL_LONG(&first, signal);
    return watch_through(watch, driver, "onSignal", &first, type, subject);
}

/* Our driver's watcher, if the watch names one that still exists. */
static zend_always_inline vt_watcher *watcher_of(const vt_watch *watch)
{
    return watch->number ? vt_watcher_find((vt_driver *)watch->driver, watch->number) : NULL;
}

/* Returns whether the method returned true. Ours is called this way too, for the error that an unknown id deserves. */
static zend_never_inline bool call_with_id(const vt_watch *watch, const char *method)
{
    if (!watch->driver) {
        return false;
    }
    zval id, result;
    ZVAL_STR(&id, watch->id ? zend_string_copy(watch->id) : vt_id_format(watch->number));
    bool answer = vt_call_method(watch->driver, method, &id, 1, &result) && Z_TYPE(result) == IS_TRUE;
    vt_clear_value(&result);
    vt_clear_value(&id);
    return answer;
}

void vt_watch_set_enabled(vt_watch *watch, bool enabled)
{
    vt_watcher *watcher = watcher_of(watch);
    if (!watcher) {
        call_with_id(watch, enabled ? "enable" : "disable");
    } else if (enabled) {
        vt_watcher_enable((vt_driver *)watch->driver, watcher);
    } else {
        vt_watcher_disable((vt_driver *)watch->driver, watcher);
    }
}

void vt_watch_set_referenced(vt_watch *watch, bool referenced)
{
    vt_watcher *watcher = watcher_of(watch);
    if (watcher) {
        vt_watcher_set_referenced((vt_driver *)watch->driver, watcher, referenced);
    } else {
        call_with_id(watch, referenced ? "reference" : "unreference");
    }
}

bool vt_watch_is_enabled(vt_watch *watch)
{
    const vt_watcher *watcher = watcher_of(watch);
    return watcher ? watcher->enabled : call_with_id(watch, "isEnabled");
}

bool vt_watch_is_referenced(vt_watch *watch)
{
    const vt_watcher *watcher = watcher_of(watch);
    return watcher ? watcher->referenced : call_with_id(watch, "isReferenced");
}

bool vt_watch_is_current(const vt_watch *watch)
{
    return (watch->id || watcher_of(watch)) && watch->driver == vt_current_driver();
}

static zend_always_inline void end_watch(vt_watch *watch, bool may_call)
{
    if (!watch->driver) {
        return;
    }
    vt_watch ended = *watch;
    *watch = (vt_watch){0};
    vt_watcher *watcher = watcher_of(&ended);
    if (watcher) {
        vt_watcher_cancel((vt_driver *)ended.driver, watcher);
    } else if (UNEXPECTED(ended.id)) {
        if (may_call) {
            call_with_id(&ended, "cancel");
        }
        zend_string_release(ended.id);
    }
    vt_release_object(ended.driver);
}

void vt_watch_cancel(vt_watch *watch)
{
    end_watch(watch, true);
}

void vt_watch_abandon(vt_watch *watch)
{
    end_watch(watch, false);
}

zend_object *vt_get_suspension(void)
{
    zend_object *driver = vt_current_driver();
    if (EXPECTED(driver && vt_as_native(driver))) {
        return &vt_suspension_get((vt_driver *)driver, false)->std;
    }
    zval suspension;
    return driver && vt_call_method(driver, "getSuspension", NULL, 0, &suspension) ? Z_OBJ(suspension) : NULL;
}

void vt_suspend(zend_object *suspension, zval *result)
{
    if (EXPECTED(suspension->ce == vt_suspension_class)) {
        vt_suspension_suspend((vt_suspension *)suspension, result);
        return;
    }
    /* Not vt_call_method(): its reference would hide the parked fiber from the collector. */
    zend_call_method(suspension, suspension->ce, NULL, ZEND_STRL("suspend"), result, 0, NULL, NULL);
    if (Z_ISREF_P(result)) {
        zend_unwrap_reference(result);
    }
}

void vt_resume(zend_object *suspension, zval *value)
{
    if (EXPECTED(suspension->ce == vt_suspension_class)) {
        vt_suspension_resume((vt_suspension *)suspension, value, false);
    } else {
        vt_call_method(suspension, "resume", value, 1, NULL);
    }
}

bool vt_yield_is_idle(void)
{
    const vt_driver *driver = vt_peek_native_driver();
    if (!driver || vt_microtasks_count(&driver->microtasks) || driver->main_wakeup || zend_fiber_switch_blocked()) {
        return false;
    }
    return EG(active_fiber) ? (zend_fiber *)driver->in_charge == EG(active_fiber) : driver->running && !driver->in_run;
}

bool vt_skip_idle_yield(zval *value)
{
    vt_runner *runner = vt_runner_in_charge();
    if (!runner) {
        return !vt_may_have_destructor(value) && vt_yield_is_idle();
    }
    vt_held_values *held = &runner->driver->held;
    if (!vt_held_release_quietly(held) || !vt_yield_is_idle()) {
        return false;
    }
    runner->has_waited = true;
    vt_held_leave(held);
    vt_held_enter(held, value);
    return true;
}
