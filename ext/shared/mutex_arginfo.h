/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 2858a48f479c822d93ad259056089c28498d960b */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Mutex___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, initial, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Mutex_withLock, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, fn, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Mutex_tryWithLock, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, fn, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Mutex_withLockTimeout, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, fn, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Mutex_id, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(OxPHP_Shared_Mutex, __construct);
ZEND_METHOD(OxPHP_Shared_Mutex, withLock);
ZEND_METHOD(OxPHP_Shared_Mutex, tryWithLock);
ZEND_METHOD(OxPHP_Shared_Mutex, withLockTimeout);
ZEND_METHOD(OxPHP_Shared_Counter, id);


static const zend_function_entry class_OxPHP_Shared_Mutex_methods[] = {
	ZEND_ME(OxPHP_Shared_Mutex, __construct, arginfo_class_OxPHP_Shared_Mutex___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Mutex, withLock, arginfo_class_OxPHP_Shared_Mutex_withLock, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Mutex, tryWithLock, arginfo_class_OxPHP_Shared_Mutex_tryWithLock, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Mutex, withLockTimeout, arginfo_class_OxPHP_Shared_Mutex_withLockTimeout, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Mutex_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Mutex(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Mutex", class_OxPHP_Shared_Mutex_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}
