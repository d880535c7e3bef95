/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 982afe5771f391a0547593bfebdc213e3fb82362 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Once___construct, 0, 0, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, onFactoryError, OxPHP\\Shared\\Once\\FailureMode, 0, "OxPHP\\Shared\\Once\\FailureMode::Reset")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Once_get, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Once_status, 0, 0, OxPHP\\Shared\\Once\\Status, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Once_trySet, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Once_getOrInit, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Once_id, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(OxPHP_Shared_Once, __construct);
ZEND_METHOD(OxPHP_Shared_Once, get);
ZEND_METHOD(OxPHP_Shared_Once, status);
ZEND_METHOD(OxPHP_Shared_Once, trySet);
ZEND_METHOD(OxPHP_Shared_Once, getOrInit);
ZEND_METHOD(OxPHP_Shared_Counter, id);


static const zend_function_entry class_OxPHP_Shared_Once_Status_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Once_FailureMode_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Once_methods[] = {
	ZEND_ME(OxPHP_Shared_Once, __construct, arginfo_class_OxPHP_Shared_Once___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Once, get, arginfo_class_OxPHP_Shared_Once_get, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Once, status, arginfo_class_OxPHP_Shared_Once_status, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Once, trySet, arginfo_class_OxPHP_Shared_Once_trySet, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Once, getOrInit, arginfo_class_OxPHP_Shared_Once_getOrInit, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Once_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Once_Status(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("OxPHP\\Shared\\Once\\Status", IS_UNDEF, class_OxPHP_Shared_Once_Status_methods);

	zend_enum_add_case_cstr(class_entry, "Uninitialized", NULL);

	zend_enum_add_case_cstr(class_entry, "Pending", NULL);

	zend_enum_add_case_cstr(class_entry, "Ready", NULL);

	zend_enum_add_case_cstr(class_entry, "Poisoned", NULL);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Once_FailureMode(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("OxPHP\\Shared\\Once\\FailureMode", IS_LONG, class_OxPHP_Shared_Once_FailureMode_methods);

	zval enum_case_Reset_value;
	ZVAL_LONG(&enum_case_Reset_value, 0);
	zend_enum_add_case_cstr(class_entry, "Reset", &enum_case_Reset_value);

	zval enum_case_Poison_value;
	ZVAL_LONG(&enum_case_Poison_value, 1);
	zend_enum_add_case_cstr(class_entry, "Poison", &enum_case_Poison_value);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Once(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Once", class_OxPHP_Shared_Once_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}
