/* Revolt\EventLoop: which driver is the current one. */
#include "ext/engine/call.h"
#include "ext/engine/closures.h"
#include "ext/engine/exception.h"
#include "ext/engine/hooks.h"
#include "ext/engine/libraries.h"
#include "ext/engine/originals.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/driver.h"
#include "ext/revolt/revolt.h"
#include "ext/revolt/scheduler.h"

#include "ext/revolt/event_loop_arginfo.h"

zend_class_entry *vt_event_loop_class;

static const zval no_driver;
TSRM_TLS const zval *vt_driver_slot = &no_driver;
ZEND_TLS bool statics_may_be_freed;

void vt_event_loop_activate(void)
{
    statics_may_be_freed = false;
}

void vt_event_loop_deactivate(void)
{
    statics_may_be_freed = true;
    vt_driver_slot = &no_driver;
}

static zval *driver_slot(void)
{
    if (!CE_STATIC_MEMBERS(vt_event_loop_class)) {
        zend_class_init_statics(vt_event_loop_class);
    }
    zval *slot = CE_STATIC_MEMBERS(vt_event_loop_class);
    vt_driver_slot = statics_may_be_freed ? &no_driver : slot;
    ZVAL_DEREF(slot);
    return slot;
}

/* Takes over DRIVER. */
static void install(zend_object *driver)
{
    zval *slot = driver_slot();
    zval previous = *slot;
    ZVAL_OBJ(slot, driver);
    vt_clear_value(&previous);
}

zend_object *vt_find_driver(void)
{
    if (!EG(active)) {
        return NULL;
    }
    if (Z_ISUNDEF_P(driver_slot())) {
        vt_stash stash = vt_exception_stash();
        if (vt_has_original_loop()) {
            zend_object *original = EG(exception) ? NULL : vt_original_driver(vt_driver_interface);
            vt_exception_restore(stash);
            return original;
        }
        zend_object *driver = vt_factory_create();
        if (driver) {
            install(driver);
        }
        vt_exception_restore(stash);
    }
    return Z_ISUNDEF_P(driver_slot()) ? NULL : Z_OBJ_P(driver_slot());
}

ZEND_METHOD(Revolt_EventLoop, getDriver)
{
    VT_NO_PARAMETERS();
    zend_object *driver = vt_current_driver();
    if (driver) {
        RETURN_OBJ_COPY(driver);
    }
}

ZEND_METHOD(Revolt_EventLoop, setDriver)
{
    zend_object *driver;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(driver, vt_driver_interface)
    ZEND_PARSE_PARAMETERS_END();

    zval is_running;
    if (!Z_ISUNDEF_P(driver_slot())) {
        if (!vt_call_method(Z_OBJ_P(driver_slot()), "isRunning", NULL, 0, &is_running)) {
            RETURN_THROWS();
        }
        if (Z_TYPE(is_running) == IS_TRUE) {
            zend_throw_error(NULL, "Can't swap the event loop driver while the driver is running");
            RETURN_THROWS();
        }
    }
    /* Destructors cancel callbacks by identifier, which must not hit the new driver's. */
    install(vt_driver_new());
    gc_collect_cycles();
    install(vt_retain(driver));
}

/* Private, here and in the error classes that have factories. */
ZEND_METHOD(Revolt_EventLoop, __construct)
{
    zend_throw_error(NULL, "Cannot directly construct %s", ZSTR_VAL(EX(func)->common.scope->name));
}

/* Test suites reset the private EventLoop::$driver from a closure bound to the class. The engine allows that only for
 * classes written in PHP, so Closure::bind() and bindTo() make an exception. Returns true if this call was one. */
static bool bind_to_event_loop(zval *closure, zval *arguments, zval *result)
{
    const zval *scope = &arguments[1];
    if (Z_TYPE(arguments[0]) != IS_NULL || Z_TYPE_P(scope) != IS_STRING ||
        !zend_string_equals_ci(Z_STR_P(scope), vt_event_loop_class->name) || Z_TYPE_P(closure) != IS_OBJECT ||
        Z_OBJCE_P(closure) != zend_ce_closure) {
        return false;
    }
    zend_function *function = vt_closure_function(Z_OBJ_P(closure));
    if (function->common.fn_flags & (ZEND_ACC_FAKE_CLOSURE | ZEND_ACC_USES_THIS)) {
        return false;
    }
    zend_create_closure(result, function, vt_event_loop_class, vt_event_loop_class, NULL);
    return true;
}

static zif_handler next_bind, next_bind_to;

static ZEND_NAMED_FUNCTION(bind_hook)
{
    zval *arguments = ZEND_CALL_ARG(execute_data, 1);
    if (ZEND_NUM_ARGS() != 3 || !bind_to_event_loop(arguments, arguments + 1, return_value)) {
        next_bind(execute_data, return_value);
    }
}

static ZEND_NAMED_FUNCTION(bind_to_hook)
{
    if (ZEND_NUM_ARGS() != 2 || !bind_to_event_loop(ZEND_THIS, ZEND_CALL_ARG(execute_data, 1), return_value)) {
        next_bind_to(execute_data, return_value);
    }
}

static zif_handler next_get_current;

/* A worker's tasks run in our fibers even if the program has a Revolt of its own. That would suspend them for good, as
 * nothing runs its loop. When it takes them for {main}, it runs its loop until their wait is over. */
static ZEND_NAMED_FUNCTION(get_current_hook)
{
    if (UNEXPECTED(vt_library_is_foreign(VT_REVOLT)) && EG(active_fiber) && vt_as_runner(EG(active_fiber))) {
        VT_NO_PARAMETERS();
        RETURN_NULL();
    }
    next_get_current(execute_data, return_value);
}

void vt_event_loop_startup(void)
{
    next_get_current = vt_function_hook(&zend_ce_fiber->function_table, "getcurrent", get_current_hook);
    vt_event_loop_class = register_class_Revolt_EventLoop();
    next_bind = vt_function_hook(&zend_ce_closure->function_table, "bind", bind_hook);
    next_bind_to = vt_function_hook(&zend_ce_closure->function_table, "bindto", bind_to_hook);
}
