/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 8330152ce3e81127aa12018d020289b5e040b27d */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_DeferredFuture___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredFuture_complete, 0, 0, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, value, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredFuture_error, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, throwable, Throwable, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredFuture_isComplete, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_DeferredFuture_getFuture, 0, 0, Amp\\Future, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_DeferredFuture___clone arginfo_class_Amp_DeferredFuture___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredFuture___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredFuture___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_DeferredFuture, __construct);
ZEND_METHOD(Amp_DeferredFuture, complete);
ZEND_METHOD(Amp_DeferredFuture, error);
ZEND_METHOD(Amp_DeferredFuture, isComplete);
ZEND_METHOD(Amp_DeferredFuture, getFuture);
ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);


static const zend_function_entry class_Amp_DeferredFuture_methods[] = {
	ZEND_ME(Amp_DeferredFuture, __construct, arginfo_class_Amp_DeferredFuture___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredFuture, complete, arginfo_class_Amp_DeferredFuture_complete, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredFuture, error, arginfo_class_Amp_DeferredFuture_error, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredFuture, isComplete, arginfo_class_Amp_DeferredFuture_isComplete, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredFuture, getFuture, arginfo_class_Amp_DeferredFuture_getFuture, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_DeferredFuture___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_DeferredFuture___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_DeferredFuture___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_DeferredFuture(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "DeferredFuture", class_Amp_DeferredFuture_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	return class_entry;
}
