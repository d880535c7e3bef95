/* The driver's methods. EventLoop's static methods of the same names share these handlers. */
#include "ext/engine/call.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/errors.h"
#include "ext/revolt/main_wakeup.h"
#include "ext/revolt/revolt.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/suspension.h"
#include "ext/revolt/watchers.h"

static zend_never_inline vt_driver *forward_unless_native(INTERNAL_FUNCTION_PARAMETERS)
{
    zend_object *driver = vt_find_driver();
    if (!driver || vt_as_native(driver)) {
        return (vt_driver *)driver;
    }
    vt_forward(driver, INTERNAL_FUNCTION_PARAM_PASSTHRU);
    return NULL;
}

/* The driver that this call is for, or NULL if the call is over: it went to a driver that is not ours, or threw. */
static zend_always_inline vt_driver *target(INTERNAL_FUNCTION_PARAMETERS)
{
    if (Z_TYPE(EX(This)) == IS_OBJECT) {
        return VT_THIS;
    }
    vt_driver *driver = vt_peek_native_driver();
    return EXPECTED(driver) ? driver : forward_unless_native(INTERNAL_FUNCTION_PARAM_PASSTHRU);
}

static zend_always_inline void return_id(zval *return_value, vt_watcher *watcher)
{
    if (watcher) {
        RETURN_NEW_STR(zend_string_copy(vt_watcher_id(watcher)));
    }
}

ZEND_METHOD(Voltaic_NativeDriver, queue)
{
    zend_object *closure;
    zval *arguments, packed;
    uint32_t count;
    HashTable *named;
    ZEND_PARSE_PARAMETERS_START(1, -1)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
        Z_PARAM_VARIADIC_WITH_NAMED(arguments, count, named)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (driver) {
        vt_arguments_pack(&packed, closure, arguments, count, named);
        vt_job_register_callback(closure);
        vt_microtasks_add(&driver->microtasks, &vt_call_job, vt_retain(closure), &packed);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, defer)
{
    zend_object *closure;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    return_id(return_value, driver ? vt_watcher_defer(driver, closure) : NULL);
}

static zend_always_inline void add_timer(INTERNAL_FUNCTION_PARAMETERS, vt_watcher_kind kind)
{
    double seconds;
    zend_object *closure;
    VT_PARAMETERS_START(2, 2)
        VT_PARAM_SECONDS(seconds)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    return_id(return_value, driver ? vt_watcher_timer(driver, kind, seconds, NULL, closure) : NULL);
}

ZEND_METHOD(Voltaic_NativeDriver, delay)
{
    add_timer(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_DELAY);
}

ZEND_METHOD(Voltaic_NativeDriver, repeat)
{
    add_timer(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_REPEAT);
}

static void add_stream(INTERNAL_FUNCTION_PARAMETERS, vt_watcher_kind kind)
{
    zval *stream;
    zend_object *closure;
    VT_PARAMETERS_START(2, 2)
        Z_PARAM_ZVAL(stream)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    return_id(return_value, driver ? vt_watcher_stream(driver, kind, stream, NULL, closure) : NULL);
}

ZEND_METHOD(Voltaic_NativeDriver, onReadable)
{
    add_stream(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_READABLE);
}

ZEND_METHOD(Voltaic_NativeDriver, onWritable)
{
    add_stream(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_WRITABLE);
}

ZEND_METHOD(Voltaic_NativeDriver, onSignal)
{
    zend_long signal;
    zend_object *closure;
    VT_PARAMETERS_START(2, 2)
        Z_PARAM_LONG(signal)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    return_id(return_value, driver ? vt_watcher_signal(driver, signal, NULL, closure) : NULL);
}

typedef enum {
    MUST_EXIST = 1 << 0,
    RETURNS_ID = 1 << 1,
} lookup_options;

typedef struct {
    vt_driver *driver;
    vt_watcher *watcher; /* NULL if there is nothing more to do. */
} lookup;

/* The common part of the methods that take only an identifier. */
static zend_always_inline lookup look_up(INTERNAL_FUNCTION_PARAMETERS, lookup_options options)
{
    zend_string *id;
    lookup found = {NULL, NULL};
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_STR(id)
    ZEND_PARSE_PARAMETERS_END_EX(return found);
    found.driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (!found.driver) {
        return found;
    }
    found.watcher = vt_watcher_find(found.driver, vt_id_parse(id));
    if (!found.watcher && (options & MUST_EXIST)) {
        vt_throw_invalid_identifier(id);
    } else if (options & RETURNS_ID) {
        RETVAL_STR_COPY(id);
    }
    return found;
}

ZEND_METHOD(Voltaic_NativeDriver, enable)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, MUST_EXIST | RETURNS_ID);
    if (found.watcher) {
        vt_watcher_enable(found.driver, found.watcher);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, disable)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, RETURNS_ID);
    if (found.watcher) {
        vt_watcher_disable(found.driver, found.watcher);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, cancel)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, 0);
    if (found.watcher) {
        vt_watcher_cancel(found.driver, found.watcher);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, reference)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, MUST_EXIST | RETURNS_ID);
    if (found.watcher) {
        vt_watcher_set_referenced(found.driver, found.watcher, true);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, unreference)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, RETURNS_ID);
    if (found.watcher) {
        vt_watcher_set_referenced(found.driver, found.watcher, false);
    }
}

static zend_object *type_of(const vt_watcher *watcher)
{
    return vt_retain(
        zend_enum_get_case(vt_callback_type_enum, vt_callback_type_enum->constants_table.arData[watcher->kind].key));
}

ZEND_METHOD(Voltaic_NativeDriver, getType)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, MUST_EXIST);
    if (found.watcher) {
        RETURN_OBJ(type_of(found.watcher));
    }
}

ZEND_METHOD(Voltaic_NativeDriver, isEnabled)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, MUST_EXIST);
    if (found.watcher) {
        RETURN_BOOL(found.watcher->enabled);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, isReferenced)
{
    lookup found = look_up(INTERNAL_FUNCTION_PARAM_PASSTHRU, MUST_EXIST);
    if (found.watcher) {
        RETURN_BOOL(found.watcher->referenced);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, setErrorHandler)
{
    zend_object *handler;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS_OR_NULL(handler, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (driver) {
        zend_object *previous = driver->error_handler;
        driver->error_handler = vt_retain(handler);
        vt_clear_object(&previous);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, getErrorHandler)
{
    VT_NO_PARAMETERS();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (driver && driver->error_handler) {
        RETURN_OBJ_COPY(driver->error_handler);
    }
}

static void list_watchers(INTERNAL_FUNCTION_PARAMETERS, bool with_details)
{
    VT_NO_PARAMETERS();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (!driver) {
        return;
    }
    vt_ids_shrink(&driver->watchers);
    vt_watcher **watchers = (vt_watcher **)vt_ids_sorted(&driver->watchers);
    array_init_size(return_value, driver->watchers.count);
    for (uint32_t i = 0; i < driver->watchers.count; i++) {
        zend_string *id = vt_watcher_id(watchers[i]);
        if (!with_details) {
            add_next_index_str(return_value, zend_string_copy(id));
            continue;
        }
        zval details;
        array_init(&details);
        add_assoc_object(&details, "type", type_of(watchers[i]));
        add_assoc_bool(&details, "enabled", watchers[i]->enabled);
        add_assoc_bool(&details, "referenced", watchers[i]->referenced);
        zend_hash_add_new(Z_ARR_P(return_value), id, &details);
    }
    efree(watchers);
}

ZEND_METHOD(Voltaic_NativeDriver, getIdentifiers)
{
    list_watchers(INTERNAL_FUNCTION_PARAM_PASSTHRU, false);
}

ZEND_METHOD(Voltaic_NativeDriver, __debugInfo)
{
    list_watchers(INTERNAL_FUNCTION_PARAM_PASSTHRU, true);
}

ZEND_METHOD(Voltaic_NativeDriver, getSuspension)
{
    VT_NO_PARAMETERS();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (driver) {
        RETURN_OBJ(&vt_suspension_get(driver, true)->std);
    }
}

ZEND_METHOD(Voltaic_NativeDriver, run)
{
    VT_NO_PARAMETERS();
    vt_driver *driver = target(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    if (!driver) {
        return;
    }
    if (EG(active_fiber) && !driver->in_run) {
        zend_throw_error(NULL, "Can't call Revolt\\EventLoop\\Internal\\AbstractDriver::run() within a fiber (i.e., "
                               "outside of {main})");
        RETURN_THROWS();
    }
    GC_ADDREF(&driver->std);
    vt_driver_run(driver, NULL);
    if (!EG(exception) && driver->main_wakeup) {
        vt_deliver_main_wakeup(driver, NULL);
    }
    vt_release_object(&driver->std);
}

ZEND_METHOD(Voltaic_NativeDriver, stop)
{
    VT_NO_PARAMETERS();
    ((vt_driver *)VT_THIS)->stopped = true;
}

ZEND_METHOD(Voltaic_NativeDriver, isRunning)
{
    VT_NO_PARAMETERS();
    RETURN_BOOL(((vt_driver *)VT_THIS)->running);
}

ZEND_METHOD(Voltaic_NativeDriver, getHandle)
{
    VT_NO_PARAMETERS();
}

ZEND_METHOD(Voltaic_NativeDriver, __serialize)
{
    VT_NO_PARAMETERS();
    zend_throw_error(NULL, "Voltaic\\NativeDriver does not support serialization");
}

ZEND_METHOD(Voltaic_NativeDriver, __unserialize)
{
    zend_throw_error(NULL, "Voltaic\\NativeDriver does not support deserialization");
}
