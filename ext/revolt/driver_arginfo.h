/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 9d34acc088ae16c3b1e0b4c519880bf7af22ce8c */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_queue, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_defer, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_delay, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, delay, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_repeat, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, interval, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_onReadable, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, stream, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver_onWritable arginfo_class_Voltaic_NativeDriver_onReadable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_onSignal, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, signal, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_enable, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver_disable arginfo_class_Voltaic_NativeDriver_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver_reference arginfo_class_Voltaic_NativeDriver_enable

#define arginfo_class_Voltaic_NativeDriver_unreference arginfo_class_Voltaic_NativeDriver_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_setErrorHandler, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, errorHandler, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Voltaic_NativeDriver_getErrorHandler, 0, 0, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_getIdentifiers, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Voltaic_NativeDriver_getType, 0, 1, Revolt\\EventLoop\\CallbackType, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_isEnabled, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver_isReferenced arginfo_class_Voltaic_NativeDriver_isEnabled

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Voltaic_NativeDriver_getSuspension, 0, 0, Revolt\\EventLoop\\Suspension, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_run, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver_stop arginfo_class_Voltaic_NativeDriver_run

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_isRunning, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver_getHandle, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_NativeDriver___debugInfo arginfo_class_Voltaic_NativeDriver_getIdentifiers

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_NativeDriver___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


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
ZEND_METHOD(Voltaic_NativeDriver, stop);
ZEND_METHOD(Voltaic_NativeDriver, isRunning);
ZEND_METHOD(Voltaic_NativeDriver, getHandle);
ZEND_METHOD(Voltaic_NativeDriver, __debugInfo);
ZEND_METHOD(Voltaic_NativeDriver, __serialize);
ZEND_METHOD(Voltaic_NativeDriver, __unserialize);


static const zend_function_entry class_Voltaic_NativeDriver_methods[] = {
	ZEND_ME(Voltaic_NativeDriver, queue, arginfo_class_Voltaic_NativeDriver_queue, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, defer, arginfo_class_Voltaic_NativeDriver_defer, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, delay, arginfo_class_Voltaic_NativeDriver_delay, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, repeat, arginfo_class_Voltaic_NativeDriver_repeat, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, onReadable, arginfo_class_Voltaic_NativeDriver_onReadable, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, onWritable, arginfo_class_Voltaic_NativeDriver_onWritable, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, onSignal, arginfo_class_Voltaic_NativeDriver_onSignal, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, enable, arginfo_class_Voltaic_NativeDriver_enable, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, disable, arginfo_class_Voltaic_NativeDriver_disable, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, cancel, arginfo_class_Voltaic_NativeDriver_cancel, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, reference, arginfo_class_Voltaic_NativeDriver_reference, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, unreference, arginfo_class_Voltaic_NativeDriver_unreference, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, setErrorHandler, arginfo_class_Voltaic_NativeDriver_setErrorHandler, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, getErrorHandler, arginfo_class_Voltaic_NativeDriver_getErrorHandler, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, getIdentifiers, arginfo_class_Voltaic_NativeDriver_getIdentifiers, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, getType, arginfo_class_Voltaic_NativeDriver_getType, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, isEnabled, arginfo_class_Voltaic_NativeDriver_isEnabled, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, isReferenced, arginfo_class_Voltaic_NativeDriver_isReferenced, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, getSuspension, arginfo_class_Voltaic_NativeDriver_getSuspension, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, run, arginfo_class_Voltaic_NativeDriver_run, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, stop, arginfo_class_Voltaic_NativeDriver_stop, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, isRunning, arginfo_class_Voltaic_NativeDriver_isRunning, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, getHandle, arginfo_class_Voltaic_NativeDriver_getHandle, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, __debugInfo, arginfo_class_Voltaic_NativeDriver___debugInfo, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, __serialize, arginfo_class_Voltaic_NativeDriver___serialize, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_NativeDriver, __unserialize, arginfo_class_Voltaic_NativeDriver___unserialize, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_NativeDriver(zend_class_entry *class_entry_Revolt_EventLoop_Driver)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic", "NativeDriver", class_Voltaic_NativeDriver_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;
	zend_class_implements(class_entry, 1, class_entry_Revolt_EventLoop_Driver);

	return class_entry;
}
