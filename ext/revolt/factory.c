/* Revolt\EventLoop\DriverFactory. */
#include "ext/engine/parameters.h"
#include "ext/engine/settings.h"
#include "ext/revolt/driver.h"
#include "ext/revolt/revolt.h"

#include "ext/revolt/factory_arginfo.h"

/* `new $name($inner)`, where INNER may be NULL. */
static zend_object *instantiate(zend_string *name, zval *inner)
{
    zend_class_entry *class = zend_lookup_class(name);
    if (EG(exception)) {
        return NULL;
    }
    if (!class || (class->ce_flags & (ZEND_ACC_INTERFACE | ZEND_ACC_TRAIT))) {
        zend_throw_error(NULL, "Driver '%s' does not exist.", ZSTR_VAL(name));
        return NULL;
    }
    if (!instanceof_function(class, vt_driver_interface)) {
        zend_throw_error(NULL, "Driver '%s' is not a subclass of '%s'.", ZSTR_VAL(name),
                         ZSTR_VAL(vt_driver_interface->name));
        return NULL;
    }
    zval driver;
    if (object_init_ex(&driver, class) == FAILURE) {
        return NULL;
    }
    zend_function *constructor = Z_OBJ_HT(driver)->get_constructor(Z_OBJ(driver));
    if (constructor) {
        zend_call_known_instance_method(constructor, Z_OBJ(driver), NULL, inner != NULL, inner);
    }
    if (EG(exception)) {
        zend_object_store_ctor_failed(Z_OBJ(driver));
        vt_clear_value(&driver);
        return NULL;
    }
    return Z_OBJ(driver);
}

zend_object *vt_factory_create(void)
{
    zend_string *name = vt_getenv("REVOLT_DRIVER");
    zend_object *driver = name ? instantiate(name, NULL) : vt_driver_new();
    vt_clear_string(&name);

    zend_string *tracing = driver ? vt_getenv("REVOLT_DRIVER_DEBUG_TRACE") : NULL;
    if (tracing) {
        zend_string_release(tracing);
        zval inner;
        ZVAL_OBJ(&inner, driver);
        name = zend_string_init(ZEND_STRL("Revolt\\EventLoop\\Driver\\TracingDriver"), false);
        driver = instantiate(name, &inner);
        zend_string_release(name);
        vt_clear_value(&inner);
    }
    return driver;
}

ZEND_METHOD(Revolt_EventLoop_DriverFactory, create)
{
    VT_NO_PARAMETERS();
    zend_object *driver = vt_factory_create();
    if (driver) {
        RETURN_OBJ(driver);
    }
}

void vt_factory_startup(void)
{
    register_class_Revolt_EventLoop_DriverFactory();
}
