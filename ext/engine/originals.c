#include "ext/engine/originals.h"

#include "ext/engine/libraries.h"
#include "ext/engine/object.h"

bool vt_has_original_loop(void)
{
    if (EXPECTED(!vt_library_is_foreign(VT_REVOLT))) {
        return false;
    }
    zend_string *name = zend_string_init(ZEND_STRL("Revolt\\EventLoop"), false);
    bool exists = zend_lookup_class(name) != NULL;
    zend_string_release(name);
    return exists || EG(exception);
}

static const zend_function *method_of(const zend_class_entry *class, const char *name)
{
    return zend_hash_str_find_ptr(&class->function_table, name, strlen(name));
}

static zend_type return_type(const zend_function *method)
{
    bool has_type = method && (method->common.fn_flags & ZEND_ACC_HAS_RETURN_TYPE);
    return has_type ? method->common.arg_info[-1].type : (zend_type)ZEND_TYPE_INIT_NONE(0);
}

/* Whether a driver of another major version has the methods that our waits call, and returns what they rely on. */
static bool can_wait_on(const zend_class_entry *driver, const zend_class_entry *ours)
{
    static const char *const methods[] = {"queue",  "delay",   "repeat", "onreadable", "onwritable", "onsignal",
                                          "enable", "disable", "cancel", "reference",  "unreference"};
    for (size_t i = 0; i < sizeof(methods) / sizeof(methods[0]); i++) {
        zend_type type = return_type(method_of(driver, methods[i]));
        if (ZEND_TYPE_IS_COMPLEX(type) ||
            ZEND_TYPE_PURE_MASK(type) != ZEND_TYPE_PURE_MASK(return_type(method_of(ours, methods[i])))) {
            return false;
        }
    }
    zend_type type = return_type(method_of(driver, "getsuspension"));
    const zend_class_entry *suspension =
        ZEND_TYPE_HAS_NAME(type) && !ZEND_TYPE_PURE_MASK(type) ? zend_lookup_class(ZEND_TYPE_NAME(type)) : NULL;
    return suspension && method_of(suspension, "suspend") && method_of(suspension, "resume");
}

zend_object *vt_original_driver(const zend_class_entry *driver_interface)
{
    zval callable, driver;
    ZVAL_STRING(&callable, "Revolt\\EventLoop::getDriver");
    ZVAL_UNDEF(&driver);
    call_user_function(NULL, NULL, &callable, &driver, 0, NULL);
    vt_clear_value(&callable);
    if (Z_TYPE(driver) == IS_OBJECT &&
        (instanceof_function(Z_OBJCE(driver), driver_interface) || can_wait_on(Z_OBJCE(driver), driver_interface)) &&
        Z_REFCOUNT(driver) > 1) {
        Z_DELREF(driver); /* EventLoop keeps it. */
        return Z_OBJ(driver);
    }
    vt_clear_value(&driver);
    if (!EG(exception)) {
        vt_library_throw(VT_REVOLT, "Cannot wait on the program's event loop");
    }
    return NULL;
}

/* Amp\async([$future, 'await'](...)) */
void vt_future_for_program(zval *future)
{
    if (!vt_library_is_foreign(VT_AMP) || Z_TYPE_P(future) != IS_OBJECT) {
        return;
    }
    zend_function *async = zend_hash_str_find_ptr(EG(function_table), ZEND_STRL("amp\\async"));
    if (async) {
        zend_class_entry *class = Z_OBJCE_P(future);
        zval await;
        zend_create_fake_closure(&await, zend_hash_str_find_ptr(&class->function_table, ZEND_STRL("await")), class,
                                 class, future);
        vt_clear_value(future);
        ZVAL_NULL(future);
        zend_call_known_function(async, NULL, NULL, future, 1, &await, NULL);
        vt_clear_value(&await);
    }
}
