/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: ca62e7bc02e45a2cbd6b445fb74fca2b41163f35 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_Callback_run, 0, 0, IS_VOID, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, arguments, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Voltaic_Internal_Callback, run);


static const zend_function_entry class_Voltaic_Internal_Callback_methods[] = {
	ZEND_ME(Voltaic_Internal_Callback, run, arginfo_class_Voltaic_Internal_Callback_run, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_Callback(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "Callback", class_Voltaic_Internal_Callback_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
