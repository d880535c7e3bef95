/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 1363363444b9766a1f3f887c180c0229ebca7cc8 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation_subscribe, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation_unsubscribe, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, id, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation_isRequested, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation_throwIfRequested, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_NullCancellation___clone, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_NullCancellation___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_NullCancellation, subscribe);
ZEND_METHOD(Amp_NullCancellation, unsubscribe);
ZEND_METHOD(Amp_NullCancellation, isRequested);
ZEND_METHOD(Amp_NullCancellation, throwIfRequested);
ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);


static const zend_function_entry class_Amp_NullCancellation_methods[] = {
	ZEND_ME(Amp_NullCancellation, subscribe, arginfo_class_Amp_NullCancellation_subscribe, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_NullCancellation, unsubscribe, arginfo_class_Amp_NullCancellation_unsubscribe, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_NullCancellation, isRequested, arginfo_class_Amp_NullCancellation_isRequested, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_NullCancellation, throwIfRequested, arginfo_class_Amp_NullCancellation_throwIfRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_NullCancellation___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_NullCancellation___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_NullCancellation___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_NullCancellation(zend_class_entry *class_entry_Amp_Cancellation)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "NullCancellation", class_Amp_NullCancellation_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;
	zend_class_implements(class_entry, 1, class_entry_Amp_Cancellation);

	return class_entry;
}
