/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 4620d079aa6a497e705d80a1a680d0770dbe31ec */




static const zend_function_entry class_Voltaic_Internal_Waiter_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_Waiter(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "Waiter", class_Voltaic_Internal_Waiter_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
