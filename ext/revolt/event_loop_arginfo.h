/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 33331a83e2f6ea496e2a60ef5b70111d904ab0d8 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_setDriver, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, driver, Revolt\\EventLoop\\Driver, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_getDriver, 0, 0, Revolt\\EventLoop\\Driver, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_queue, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_defer, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_delay, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, delay, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_repeat, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, interval, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_onReadable, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, stream, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_onWritable arginfo_class_Revolt_EventLoop_onReadable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_onSignal, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, signal, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_enable, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_disable arginfo_class_Revolt_EventLoop_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_reference arginfo_class_Revolt_EventLoop_enable

#define arginfo_class_Revolt_EventLoop_unreference arginfo_class_Revolt_EventLoop_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_setErrorHandler, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, errorHandler, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_getErrorHandler, 0, 0, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_getIdentifiers, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_getType, 0, 1, Revolt\\EventLoop\\CallbackType, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_isEnabled, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_isReferenced arginfo_class_Revolt_EventLoop_isEnabled

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_getSuspension, 0, 0, Revolt\\EventLoop\\Suspension, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_run, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Revolt_EventLoop___construct, 0, 0, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Revolt_EventLoop, setDriver);
ZEND_METHOD(Revolt_EventLoop, getDriver);
ZEND_METHOD(Voltaic_NativeDriver, queue);
ZEND_METHOD(Voltaic_NativeDriver, defer);
ZEND_METHOD(Voltaic_NativeDriver, delay);
ZEND_METHOD(Voltaic_NativeDriver, repeat);
ZEND_METHOD(Voltaic_NativeDriver, onReadable);
ZEND_METHOD(Voltaic_NativeDriver, onWritable);
ZEND_METHOD(Voltaic_NativeDriver, onSignal);
ZEND_METHOD(Voltaic_NativeDriver, enable);
ZEND_METHOD(Voltaic_NativeDriver, disable);
ZEND_METHOD(Voltaic_NativeDriver, cancel);
ZEND_METHOD(Voltaic_NativeDriver, reference);
ZEND_METHOD(Voltaic_NativeDriver, unreference);
ZEND_METHOD(Voltaic_NativeDriver, setErrorHandler);
ZEND_METHOD(Voltaic_NativeDriver, getErrorHandler);
ZEND_METHOD(Voltaic_NativeDriver, getIdentifiers);
ZEND_METHOD(Voltaic_NativeDriver, getType);
ZEND_METHOD(Voltaic_NativeDriver, isEnabled);
ZEND_METHOD(Voltaic_NativeDriver, isReferenced);
ZEND_METHOD(Voltaic_NativeDriver, getSuspension);
ZEND_METHOD(Voltaic_NativeDriver, run);
ZEND_METHOD(Revolt_EventLoop, __construct);


static const zend_function_entry class_Revolt_EventLoop_methods[] = {
	ZEND_ME(Revolt_EventLoop, setDriver, arginfo_class_Revolt_EventLoop_setDriver, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Revolt_EventLoop, getDriver, arginfo_class_Revolt_EventLoop_getDriver, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, queue, queue, arginfo_class_Revolt_EventLoop_queue, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, defer, defer, arginfo_class_Revolt_EventLoop_defer, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, delay, delay, arginfo_class_Revolt_EventLoop_delay, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, repeat, repeat, arginfo_class_Revolt_EventLoop_repeat, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, onReadable, onReadable, arginfo_class_Revolt_EventLoop_onReadable, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, onWritable, onWritable, arginfo_class_Revolt_EventLoop_onWritable, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, onSignal, onSignal, arginfo_class_Revolt_EventLoop_onSignal, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, enable, enable, arginfo_class_Revolt_EventLoop_enable, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, disable, disable, arginfo_class_Revolt_EventLoop_disable, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, cancel, cancel, arginfo_class_Revolt_EventLoop_cancel, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, reference, reference, arginfo_class_Revolt_EventLoop_reference, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, unreference, unreference, arginfo_class_Revolt_EventLoop_unreference, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, setErrorHandler, setErrorHandler, arginfo_class_Revolt_EventLoop_setErrorHandler, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, getErrorHandler, getErrorHandler, arginfo_class_Revolt_EventLoop_getErrorHandler, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, getIdentifiers, getIdentifiers, arginfo_class_Revolt_EventLoop_getIdentifiers, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, getType, getType, arginfo_class_Revolt_EventLoop_getType, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, isEnabled, isEnabled, arginfo_class_Revolt_EventLoop_isEnabled, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, isReferenced, isReferenced, arginfo_class_Revolt_EventLoop_isReferenced, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, getSuspension, getSuspension, arginfo_class_Revolt_EventLoop_getSuspension, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Voltaic_NativeDriver, run, run, arginfo_class_Revolt_EventLoop_run, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Revolt_EventLoop, __construct, arginfo_class_Revolt_EventLoop___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};

static zend_class_entry *register_class_Revolt_EventLoop(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt", "EventLoop", class_Revolt_EventLoop_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	zend_string *property_driver_class_Revolt_EventLoop_Driver = zend_string_init("Revolt\\EventLoop\\Driver", sizeof("Revolt\\EventLoop\\Driver")-1, 1);
	zval property_driver_default_value;
	ZVAL_UNDEF(&property_driver_default_value);
	zend_string *property_driver_name = zend_string_init("driver", sizeof("driver") - 1, 1);
	zend_declare_typed_property(class_entry, property_driver_name, &property_driver_default_value, ZEND_ACC_PRIVATE|ZEND_ACC_STATIC, NULL, (zend_type) ZEND_TYPE_INIT_CLASS(property_driver_class_Revolt_EventLoop_Driver, 0, 0));
	zend_string_release(property_driver_name);

	return class_entry;
}
