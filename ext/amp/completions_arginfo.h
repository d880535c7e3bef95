/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 4a80f156e64b0485aecb1ddf083ee366c6e7c978 */




static const zend_function_entry class_Voltaic_Internal_Completions_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_Completions(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "Completions", class_Voltaic_Internal_Completions_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
