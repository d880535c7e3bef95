/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 95bf95e053d2021e263af9622252868e556f9f0a */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Channel_SendResult___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_SendResult_status, 0, 0, OxPHP\\Shared\\Channel\\SendStatus, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_SendResult_isOk, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Channel_SendResult_isFull arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_SendResult_isTimeout arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_SendResult_isClosed arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_RecvResult___construct arginfo_class_OxPHP_Shared_Channel_SendResult___construct

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_RecvResult_status, 0, 0, OxPHP\\Shared\\Channel\\RecvStatus, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Channel_RecvResult_isOk arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_RecvResult_isEmpty arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_RecvResult_isTimeout arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

#define arginfo_class_OxPHP_Shared_Channel_RecvResult_isClosed arginfo_class_OxPHP_Shared_Channel_SendResult_isOk

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_RecvResult_value, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_RecvResult_valueOr, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, default, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(OxPHP_Shared_Channel_SendResult, __construct);
ZEND_METHOD(OxPHP_Shared_Channel_SendResult, status);
ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isOk);
ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isFull);
ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isTimeout);
ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isClosed);
ZEND_METHOD(OxPHP_Shared_Channel_RecvResult, value);
ZEND_METHOD(OxPHP_Shared_Channel_RecvResult, valueOr);


static const zend_function_entry class_OxPHP_Shared_Channel_SendStatus_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Channel_RecvStatus_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Channel_SendResult_methods[] = {
	ZEND_ME(OxPHP_Shared_Channel_SendResult, __construct, arginfo_class_OxPHP_Shared_Channel_SendResult___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Shared_Channel_SendResult, status, arginfo_class_OxPHP_Shared_Channel_SendResult_status, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_SendResult, isOk, arginfo_class_OxPHP_Shared_Channel_SendResult_isOk, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_SendResult, isFull, arginfo_class_OxPHP_Shared_Channel_SendResult_isFull, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_SendResult, isTimeout, arginfo_class_OxPHP_Shared_Channel_SendResult_isTimeout, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_SendResult, isClosed, arginfo_class_OxPHP_Shared_Channel_SendResult_isClosed, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Channel_RecvResult_methods[] = {
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, __construct, __construct, arginfo_class_OxPHP_Shared_Channel_RecvResult___construct, ZEND_ACC_PRIVATE)
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, status, status, arginfo_class_OxPHP_Shared_Channel_RecvResult_status, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, isOk, isOk, arginfo_class_OxPHP_Shared_Channel_RecvResult_isOk, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, isEmpty, isFull, arginfo_class_OxPHP_Shared_Channel_RecvResult_isEmpty, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, isTimeout, isTimeout, arginfo_class_OxPHP_Shared_Channel_RecvResult_isTimeout, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Channel_SendResult, isClosed, isClosed, arginfo_class_OxPHP_Shared_Channel_RecvResult_isClosed, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_RecvResult, value, arginfo_class_OxPHP_Shared_Channel_RecvResult_value, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel_RecvResult, valueOr, arginfo_class_OxPHP_Shared_Channel_RecvResult_valueOr, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Channel_SendStatus(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("OxPHP\\Shared\\Channel\\SendStatus", IS_UNDEF, class_OxPHP_Shared_Channel_SendStatus_methods);

	zend_enum_add_case_cstr(class_entry, "Ok", NULL);

	zend_enum_add_case_cstr(class_entry, "Full", NULL);

	zend_enum_add_case_cstr(class_entry, "Timeout", NULL);

	zend_enum_add_case_cstr(class_entry, "Closed", NULL);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Channel_RecvStatus(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("OxPHP\\Shared\\Channel\\RecvStatus", IS_UNDEF, class_OxPHP_Shared_Channel_RecvStatus_methods);

	zend_enum_add_case_cstr(class_entry, "Ok", NULL);

	zend_enum_add_case_cstr(class_entry, "Empty", NULL);

	zend_enum_add_case_cstr(class_entry, "Timeout", NULL);

	zend_enum_add_case_cstr(class_entry, "Closed", NULL);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Channel_SendResult(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Channel", "SendResult", class_OxPHP_Shared_Channel_SendResult_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Channel_RecvResult(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Channel", "RecvResult", class_OxPHP_Shared_Channel_RecvResult_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
