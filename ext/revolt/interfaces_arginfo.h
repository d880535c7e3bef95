/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: bce78b20d344af9637e1aa0793b4e4d7b4beeeb2 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_queue, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_defer, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_delay, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, delay, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_repeat, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, interval, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_onReadable, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, stream, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver_onWritable arginfo_class_Revolt_EventLoop_Driver_onReadable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_onSignal, 0, 2, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, signal, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_enable, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver_disable arginfo_class_Revolt_EventLoop_Driver_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_cancel, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver_reference arginfo_class_Revolt_EventLoop_Driver_enable

#define arginfo_class_Revolt_EventLoop_Driver_unreference arginfo_class_Revolt_EventLoop_Driver_enable

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_setErrorHandler, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, errorHandler, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_getErrorHandler, 0, 0, Closure, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_getIdentifiers, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_getType, 0, 1, Revolt\\EventLoop\\CallbackType, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_isEnabled, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver_isReferenced arginfo_class_Revolt_EventLoop_Driver_isEnabled

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_getSuspension, 0, 0, Revolt\\EventLoop\\Suspension, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_run, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver_stop arginfo_class_Revolt_EventLoop_Driver_run

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_isRunning, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Driver_getHandle, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Driver___debugInfo arginfo_class_Revolt_EventLoop_Driver_getIdentifiers

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Suspension_resume, 0, 0, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, value, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_Suspension_suspend arginfo_class_Revolt_EventLoop_Driver_getHandle

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_Suspension_throw, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, throwable, Throwable, 0)
ZEND_END_ARG_INFO()




static const zend_function_entry class_Revolt_EventLoop_Driver_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, queue, arginfo_class_Revolt_EventLoop_Driver_queue, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, defer, arginfo_class_Revolt_EventLoop_Driver_defer, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, delay, arginfo_class_Revolt_EventLoop_Driver_delay, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, repeat, arginfo_class_Revolt_EventLoop_Driver_repeat, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, onReadable, arginfo_class_Revolt_EventLoop_Driver_onReadable, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, onWritable, arginfo_class_Revolt_EventLoop_Driver_onWritable, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, onSignal, arginfo_class_Revolt_EventLoop_Driver_onSignal, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, enable, arginfo_class_Revolt_EventLoop_Driver_enable, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, disable, arginfo_class_Revolt_EventLoop_Driver_disable, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, cancel, arginfo_class_Revolt_EventLoop_Driver_cancel, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, reference, arginfo_class_Revolt_EventLoop_Driver_reference, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, unreference, arginfo_class_Revolt_EventLoop_Driver_unreference, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, setErrorHandler, arginfo_class_Revolt_EventLoop_Driver_setErrorHandler, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, getErrorHandler, arginfo_class_Revolt_EventLoop_Driver_getErrorHandler, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, getIdentifiers, arginfo_class_Revolt_EventLoop_Driver_getIdentifiers, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, getType, arginfo_class_Revolt_EventLoop_Driver_getType, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, isEnabled, arginfo_class_Revolt_EventLoop_Driver_isEnabled, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, isReferenced, arginfo_class_Revolt_EventLoop_Driver_isReferenced, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, getSuspension, arginfo_class_Revolt_EventLoop_Driver_getSuspension, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, run, arginfo_class_Revolt_EventLoop_Driver_run, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, stop, arginfo_class_Revolt_EventLoop_Driver_stop, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, isRunning, arginfo_class_Revolt_EventLoop_Driver_isRunning, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, getHandle, arginfo_class_Revolt_EventLoop_Driver_getHandle, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Driver, __debugInfo, arginfo_class_Revolt_EventLoop_Driver___debugInfo, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Revolt_EventLoop_Suspension_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Suspension, resume, arginfo_class_Revolt_EventLoop_Suspension_resume, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Suspension, suspend, arginfo_class_Revolt_EventLoop_Suspension_suspend, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Revolt_EventLoop_Suspension, throw, arginfo_class_Revolt_EventLoop_Suspension_throw, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Revolt_EventLoop_CallbackType_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Revolt_EventLoop_Driver(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "Driver", class_Revolt_EventLoop_Driver_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Revolt_EventLoop_Suspension(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "Suspension", class_Revolt_EventLoop_Suspension_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Revolt_EventLoop_CallbackType(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("Revolt\\EventLoop\\CallbackType", IS_UNDEF, class_Revolt_EventLoop_CallbackType_methods);

	zend_enum_add_case_cstr(class_entry, "Defer", NULL);

	zend_enum_add_case_cstr(class_entry, "Delay", NULL);

	zend_enum_add_case_cstr(class_entry, "Repeat", NULL);

	zend_enum_add_case_cstr(class_entry, "Readable", NULL);

	zend_enum_add_case_cstr(class_entry, "Writable", NULL);

	zend_enum_add_case_cstr(class_entry, "Signal", NULL);

	return class_entry;
}
