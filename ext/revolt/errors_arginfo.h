/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 254cc5755bc7339bc8db23ffd29bc4f3eb468b3d */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_InvalidCallbackError_nonNullReturn, 0, 2, Revolt\\EventLoop\\InvalidCallbackError, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_InvalidCallbackError_invalidIdentifier, 0, 1, Revolt\\EventLoop\\InvalidCallbackError, 0)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Revolt_EventLoop_InvalidCallbackError___construct, 0, 0, 3)
	ZEND_ARG_TYPE_INFO(0, callbackId, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, code, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, message, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_InvalidCallbackError_getCallbackId, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_InvalidCallbackError_addInfo, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, message, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_UncaughtThrowable_throwingCallback, 0, 2, Revolt\\EventLoop\\\125ncaughtThrowable, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, previous, Throwable, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_UncaughtThrowable_throwingErrorHandler arginfo_class_Revolt_EventLoop_UncaughtThrowable_throwingCallback

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Revolt_EventLoop_UncaughtThrowable___construct, 0, 0, 3)
	ZEND_ARG_TYPE_INFO(0, message, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, previous, Throwable, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Revolt_EventLoop_InvalidCallbackError, nonNullReturn);
ZEND_METHOD(Revolt_EventLoop_InvalidCallbackError, invalidIdentifier);
ZEND_METHOD(Revolt_EventLoop, __construct);
ZEND_METHOD(Revolt_EventLoop_InvalidCallbackError, getCallbackId);
ZEND_METHOD(Revolt_EventLoop_InvalidCallbackError, addInfo);
ZEND_METHOD(Revolt_EventLoop_UncaughtThrowable, throwingCallback);
ZEND_METHOD(Revolt_EventLoop_UncaughtThrowable, throwingErrorHandler);


static const zend_function_entry class_Revolt_EventLoop_InvalidCallbackError_methods[] = {
	ZEND_ME(Revolt_EventLoop_InvalidCallbackError, nonNullReturn, arginfo_class_Revolt_EventLoop_InvalidCallbackError_nonNullReturn, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Revolt_EventLoop_InvalidCallbackError, invalidIdentifier, arginfo_class_Revolt_EventLoop_InvalidCallbackError_invalidIdentifier, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Revolt_EventLoop, __construct, __construct, arginfo_class_Revolt_EventLoop_InvalidCallbackError___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(Revolt_EventLoop_InvalidCallbackError, getCallbackId, arginfo_class_Revolt_EventLoop_InvalidCallbackError_getCallbackId, ZEND_ACC_PUBLIC)
	ZEND_ME(Revolt_EventLoop_InvalidCallbackError, addInfo, arginfo_class_Revolt_EventLoop_InvalidCallbackError_addInfo, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Revolt_EventLoop_UncaughtThrowable_methods[] = {
	ZEND_ME(Revolt_EventLoop_UncaughtThrowable, throwingCallback, arginfo_class_Revolt_EventLoop_UncaughtThrowable_throwingCallback, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Revolt_EventLoop_UncaughtThrowable, throwingErrorHandler, arginfo_class_Revolt_EventLoop_UncaughtThrowable_throwingErrorHandler, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_MALIAS(Revolt_EventLoop, __construct, __construct, arginfo_class_Revolt_EventLoop_UncaughtThrowable___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};


static const zend_function_entry class_Revolt_EventLoop_UnsupportedFeatureException_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Revolt_EventLoop_InvalidCallbackError(zend_class_entry *class_entry_Error)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "InvalidCallbackError", class_Revolt_EventLoop_InvalidCallbackError_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Error);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	zval const_E_NONNULL_RETURN_value;
	ZVAL_LONG(&const_E_NONNULL_RETURN_value, 1);
	zend_string *const_E_NONNULL_RETURN_name = zend_string_init_interned("E_NONNULL_RETURN", sizeof("E_NONNULL_RETURN") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_E_NONNULL_RETURN_name, &const_E_NONNULL_RETURN_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_E_NONNULL_RETURN_name);

	zval const_E_INVALID_IDENTIFIER_value;
	ZVAL_LONG(&const_E_INVALID_IDENTIFIER_value, 2);
	zend_string *const_E_INVALID_IDENTIFIER_name = zend_string_init_interned("E_INVALID_IDENTIFIER", sizeof("E_INVALID_IDENTIFIER") - 1, 1);
	zend_declare_class_constant_ex(class_entry, const_E_INVALID_IDENTIFIER_name, &const_E_INVALID_IDENTIFIER_value, ZEND_ACC_PUBLIC, NULL);
	zend_string_release(const_E_INVALID_IDENTIFIER_name);

	zval property_rawMessage_default_value;
	ZVAL_UNDEF(&property_rawMessage_default_value);
	zend_string *property_rawMessage_name = zend_string_init("rawMessage", sizeof("rawMessage") - 1, 1);
	zend_declare_typed_property(class_entry, property_rawMessage_name, &property_rawMessage_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_rawMessage_name);

	zval property_callbackId_default_value;
	ZVAL_UNDEF(&property_callbackId_default_value);
	zend_string *property_callbackId_name = zend_string_init("callbackId", sizeof("callbackId") - 1, 1);
	zend_declare_typed_property(class_entry, property_callbackId_name, &property_callbackId_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_callbackId_name);

	zval property_info_default_value;
	ZVAL_EMPTY_ARRAY(&property_info_default_value);
	zend_string *property_info_name = zend_string_init("info", sizeof("info") - 1, 1);
	zend_declare_typed_property(class_entry, property_info_name, &property_info_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_info_name);

	return class_entry;
}

static zend_class_entry *register_class_Revolt_EventLoop_UncaughtThrowable(zend_class_entry *class_entry_Error)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "UncaughtThrowable", class_Revolt_EventLoop_UncaughtThrowable_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Error);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_Revolt_EventLoop_UnsupportedFeatureException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "UnsupportedFeatureException", class_Revolt_EventLoop_UnsupportedFeatureException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}
